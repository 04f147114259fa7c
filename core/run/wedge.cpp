#include "core/run/wedge.h"

#include <chrono>
#include <cmath>
#include <list>

#include "core/base/text.h"
#include "core/io/output_file.h"
#include "core/run/display.h"
#include "core/run/elements.h"
#include "core/run/memory_budget.h"
#include "core/run/memory_check.h"
#include "core/run/name_check.h"
#include "core/run/output_check.h"
#include "core/run/shot_window.h"
#include "core/run/wedge_sheet.h"
#include "kernels/color/color.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_variants = 100;

Wedge parse_wedge(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0) throw usage_error("'{}' is not KEY=A,B,C", text);
  Wedge wedge{text.substr(0, equals), {}};
  const std::string_view list = std::string_view(text).substr(equals + 1);
  for (const std::string_view value : split(list, list.find(';') != std::string_view::npos ? ';' : ',')) {
    if (!trim(value).empty()) wedge.values.emplace_back(trim(value));
  }
  if (wedge.values.empty()) throw usage_error("'{}' has no values", text);
  return wedge;
}

Box parse_crop(const std::string& text) {
  const std::vector<double> numbers = parse_numbers(text, {-limits::window_offset, limits::window_offset});
  const auto is_whole = [](double number) { return number == std::floor(number); };
  if (numbers.size() != 4 || !std::all_of(numbers.begin(), numbers.end(), is_whole) || numbers[2] < 1 || numbers[3] < 1)
    throw usage_error("'{}' is not X,Y,WIDTH,HEIGHT in whole pixels", text);
  const auto x = static_cast<int>(numbers[0]), y = static_cast<int>(numbers[1]);
  return {x, y, x + static_cast<int>(numbers[2]), y + static_cast<int>(numbers[3])};
}

/// In reading order.
std::vector<std::vector<std::string>> variants_of(const std::vector<Wedge>& wedges) {
  std::vector<std::vector<std::string>> variants{{}};
  for (const Wedge& wedge : wedges) {
    if (variants.size() * wedge.values.size() > most_variants)
      throw usage_error("--wedge: a sheet holds at most {} variants", most_variants);
    std::vector<std::vector<std::string>> longer;
    for (const std::string& value : wedge.values) {
      for (const std::vector<std::string>& start : variants)
        longer.emplace_back(start).push_back(wedge.key + "=" + value);
    }
    variants = std::move(longer);
  }
  return variants;
}

int columns_for(const std::vector<Wedge>& wedges) {
  constexpr int most_in_one_row = 3;
  const int count = wedges.empty() ? 1 : static_cast<int>(wedges.front().values.size());
  return wedges.size() > 1 || count <= most_in_one_row ? count : static_cast<int>(std::ceil(std::sqrt(count)));
}

Box region_of(const Box& frame, const std::optional<Box>& crop) {
  if (crop && intersect(*crop, frame) != *crop) {
    throw usage_error("--crop reaches outside the frame, which is {},{},{},{}", frame.x0, frame.y0, frame.width(),
                      frame.height());
  }
  return crop.value_or(frame);
}

/// The sheet is held as four planes of floats, and leaves half of the budget for drawing and encoding.
void check_memory(const Box& tile, std::size_t count, std::int64_t budget) {
  const auto bytes = static_cast<std::int64_t>(count * 4 * sizeof(float)) * tile.width() * tile.height();
  if (count > 1 && 2 * bytes > budget_or_default(budget))
    throw usage_error("--wedge: the sheet needs --memory {}M; --crop makes it smaller", (2 * bytes >> 20) + 1);
}

/// A job, checked as far as it can be without pixels.
class Variant {
 public:
  Variant(Job job, const fs::path& input, const fs::path& output, const ShotOptions& options, Warnings& warnings)
      : job_(for_sheet(std::move(job))),
        plan_(output, job_.output, job_.color, warnings),
        shot_(input, job_.sources(), options.frames, warnings, job_.look.moves()),
        window_(std::in_place, job_, &plan_, shot_, warnings) {
    for (const std::string& warning : job_.look.warnings()) warnings.warn(warning);
    check_layers(job_, *plan_.format, warnings);
    if (shot_.frames().size() > 1 || FilePattern(output).is_sequence())
      throw usage_error("--wedge and --crop draw one frame; choose it with --frames, and give -o a plain name");
    if (!shot_.is_sequence() && job_.look.is_keyed()) frame_for_keys(shot_, input, warnings);
    check_neighbours_fit(job_, shot_, options.memory, warnings);
    check_names(job_, shot_, warnings);
    OverwriteGuard(shot_.all_files(), "choose another output").check(output);
    check_writable({&output, 1});
    window_->move_to(frame());
  }

  FrameReport report(const fs::path& output) const {
    return {shot_.is_sequence() ? std::optional(frame()) : std::nullopt, shot_.input(frame()), output};
  }

  /// In the values that the file is to store. The first variant settles its `type`.
  Picture draw(std::optional<io::SampleType>& type) {
    ShotWindow window = *window_;
    window_.reset();
    FrameTask& task = window.current();
    if (!type) type = plan_.type_for(task.open().beauty()->type());
    task.read();
    task.draw(window);
    Picture picture = task.take_picture();
    picture.hold_alpha(AlphaKind::premultiplied);
    for (Plane& channel : picture.color) kernels::replace_non_finite(channel);
    picture.has_alpha = picture.has_alpha && plan_.format->has_alpha;
    color_.emplace(task.beauty_tag(), plan_, *type).prepare(picture, picture.has_alpha);
    if (plan_.options.dither && *type == io::SampleType::uint8) dither(picture);
    return picture;
  }

  /// What the sheet shows of it. Throws an Error for whatever the headers show to be wrong.
  Box region(const std::optional<Box>& crop) { return region_of(window_->current().open().display(), crop); }

  const OutputPlan& plan() const { return plan_; }
  /// Once it is drawn.
  const OutputColor& color() const { return color_.value(); }

 private:
  /// A sheet is only for looking at, so a recipe's passes and elements are left out of it.
  static Job for_sheet(Job job) {
    job.passes.check();
    job.output.keep_passes = job.elements = false;
    return job;
  }

  int frame() const { return shot_.is_sequence() ? shot_.frames().front() : shot_.number_in_name().value_or(1); }

  Job job_;
  OutputPlan plan_;
  ShotInputs shot_;
  std::optional<OutputColor> color_;
  std::optional<ShotWindow> window_;  ///< Until it is drawn.
};

}  // namespace

Params WedgeOptions::params(const std::string& key) {
  const auto add_wedge = [this](const std::string& given, const std::string&) {
    wedges.push_back(parse_wedge(given));
    if (wedges.size() > 2) throw usage_error("give one for a row, or two for a grid");
    if (wedges.size() == 2 && wedges[0].key == wedges[1].key) throw usage_error("both are of {}", wedges[0].key);
  };
  return {{"wedge",
           "Draw one frame with each of these values, on one labelled sheet. Two wedges make a grid. Put ; between "
           "colours and other lists.",
           Param::Kind::list, key + "=A,B,C", add_wedge},
          {"crop", "Show only this part of one frame, or of each variant.", Param::Kind::value, "X,Y,W,H",
           [this](const std::string& given, const std::string&) { crop = parse_crop(given); }}};
}

FrameReport write_wedges(const WedgeOptions& options, const JobMaker& make_job, const fs::path& input,
                         const fs::path& output, const ShotOptions& shot, Warnings& warnings) {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<std::vector<std::string>> labels = variants_of(options.wedges);
  std::list<Variant> variants;
  for (const std::vector<std::string>& assignments : labels)
    variants.emplace_back(make_job(assignments), input, output, shot, warnings);
  for (Variant& variant : variants) check_memory(variant.region(options.crop), variants.size(), shot.memory);
  FrameReport report = variants.front().report(output);
  if (shot.dry_run) {
    report.status = FrameReport::Status::planned;
    return report;
  }

  std::optional<io::SampleType> type;
  std::optional<WedgeSheet> sheet;
  auto label = labels.begin();
  for (Variant& variant : variants) {
    const Picture picture = variant.draw(type);
    const Box region = region_of(picture.display, options.crop);
    if (!sheet) {
      sheet.emplace(region, static_cast<int>(labels.size()), columns_for(options.wedges),
                    static_cast<int>(options.wedges.size()), *type);
    }
    sheet->add(picture, region, *label++);
  }
  io::write_file(output, sheet->encode(variants.front().plan(), variants.front().color()));
  report.effect_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

}  // namespace limn
