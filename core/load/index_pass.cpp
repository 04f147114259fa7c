#include "core/load/index_pass.h"

#include <bit>
#include <cfloat>
#include <cmath>

#include "core/load/id_colors.h"
#include "core/load/id_filtering.h"
#include "core/load/id_runs.h"
#include "kernels/image/search.h"

namespace limn {
namespace {

using Runs = std::vector<IdPass::Run>;

Id to_level(float value, float levels) {
  return value > 0 ? static_cast<Id>(std::lround(std::min(value, 1.0f) * levels)) : 0;
}

/// The alpha channel of a picture that is named as a whole. In an EXR layer, a fourth channel may hold anything.
std::optional<int> find_alpha(const Located& pass) {
  const std::optional<Found> layer = pass.file->catalog.named(pass.label);
  if (pass.file->header().format == "exr" || !layer || layer->channels.size() != pass.channels.size() + 1)
    return std::nullopt;
  return layer->channels.back();
}

void for_each_row(IdPass& ids, auto change) {
  for (int y = ids.canvas().y0; y < ids.canvas().y1; ++y) change(ids.runs(0, y));
}

/// Transparent runs come with no coverage. Where all are so, the alpha is merely unused.
void settle_transparency(IdPass& ids, bool has_opaque) {
  for_each_row(ids, [=](Runs& runs) {
    if (has_opaque) std::erase_if(runs, [](const IdPass::Run& run) { return run.coverage == 0; });
    for (IdPass::Run& run : runs) run.coverage = 1;
  });
}

std::shared_ptr<IdPass> with_opaque_black(IdPass& colors) {
  auto marked = std::make_shared<IdPass>(colors.canvas(), 1);
  for (int y = colors.canvas().y0; y < colors.canvas().y1; ++y) {
    for (IdPass::Run& run : marked->runs(0, y) = std::move(colors.runs(0, y))) {
      if (run.id == 0) run.id = opaque_black;
    }
  }
  marked->count_objects();
  return marked;
}

}  // namespace

IndexPass::IndexPass(FrameFiles& files, const Located& pass)
    : pass_(pass.at_own_size()),
      indices_(std::make_shared<IdPass>(files.canvas_of(pass_), 1)),
      colors_(std::make_shared<IdPass>(files.canvas_of(pass_), 1)) {
  pass_.channels.resize(pass_.channels.size() < 3 ? 1 : 3);
  Located read = pass_;
  if (const std::optional<int> alpha = find_alpha(pass_)) read.channels.push_back(*alpha);
  files.queue(
      read, [this](const PassRow& row) { take(row); }, [this, &files] { finish(files); });
}

Id IndexPass::to_index(float stored) {
  if (pass_.type() == io::SampleType::uint8) return to_level(stored, 255);
  if (pass_.type() == io::SampleType::uint16) return to_level(stored, 65535);
  if (const int top = pass_.file->header().signed_top; top > 0) return to_level(stored, static_cast<float>(top));
  const auto bits = std::bit_cast<Id>(stored);
  if (pass_.type() == io::SampleType::uint32) return bits;
  if (stored >= 0 && stored < 0x1p32f && stored == std::floor(stored)) return static_cast<Id>(stored);
  if (stored > 1e-3f && stored < 1e6f) has_fractions_ = true;
  return bits;  // Some renderers put an integer's bits in a float channel.
}

void IndexPass::take(const PassRow& row) {
  const std::size_t last = pass_.channels.size() - 1;
  const float *red = row.channels[0], *green = row.channels[last / 2], *blue = row.channels[last];
  const float* alpha = row.channels.size() > pass_.channels.size() ? row.channels.back() : nullptr;
  const bool is_float = !is_integer(pass_.type());
  bool colored = false, grey = true, has_opaque = false, has_clear = false;
  kernels::for_each_run(row.channels, row.count, [&](int start, int end) {
    if (is_float && std::abs(red[start]) >= FLT_MAX) return;  // A renderer's mark for nothing hit.
    const Id color = to_level(red[start], 255) << 16 | to_level(green[start], 255) << 8 | to_level(blue[start], 255);
    const auto [r, g, b] = std::bit_cast<std::array<Id, 3>>(std::array{red[start], green[start], blue[start]});
    grey = grey && g == r && b == r;
    colored = colored || ((g != r || b != r) && (g != 0 || b != 0));
    const bool clear = alpha != nullptr && alpha[start] == 0;
    (clear ? has_clear : has_opaque) = true;
    const auto run = [&](Id id) { return IdPass::Run{row.x + start, row.x + end, id, clear ? 0.0f : 1.0f}; };
    const bool missed = is_float && red[start] == -1;  // Where IDs start at 0, as in Karma.
    if (!missed) append_run(indices_->runs(0, row.y), run(to_index(red[start])));
    append_run(colors_->runs(0, row.y), run(color));
  });
  if (colored) colored_ = true;
  if (!grey) grey_ = false;
  if (has_opaque) has_opaque_ = true;
  if (has_clear) has_clear_ = true;
}

void IndexPass::finish(FrameFiles& files) {
  if (has_clear_) {
    for (IdPass* ids : {indices_.get(), colors_.get()}) settle_transparency(*ids, has_opaque_);
  }
  // PNG optimisers give a grey picture a palette in any order, so there the levels remain the indices.
  if (pass_.file->header().paletted && pass_.channels.size() == 3 && !grey_) read_palette(files);
  indices_->count_objects();
  colors_->count_objects();
  if (!palette_.empty()) colored_ = palette_.size() == colors_->objects().size();
  if (const int tolerance = files.options().id_tolerance; tolerance > 0 && pass_.type() != io::SampleType::uint32) {
    // Indices in a float or 16-bit channel are no colours.
    colored_ = colored_ || pass_.type() == io::SampleType::uint8;
    colors_ = merge_colors(*colors_, tolerance);
  }
  if (has_clear_ && has_opaque_ && pass_.channels.size() == 3 && colors_->objects().contains(0)) {
    colors_ = with_opaque_black(*colors_);
    colored_ = colored_ || (palette_.empty() && colors_->objects().size() == indices_->objects().size());
  }
  look_for_damage(files.warnings());
  resize_ids(indices_, files, pass_);
  resize_ids(colors_, files, pass_);
}

void IndexPass::read_palette(const FrameFiles& files) {
  indices_ = std::make_shared<IdPass>(colors_->canvas(), 1);
  std::mutex lock;
  files.read_palette_indices(pass_, [&](const PassRow& row) {
    std::map<Id, Id> seen;
    kernels::for_each_run(row.channels, row.count, [&](int start, int end) {
      const std::optional<Id> color = id_at(*colors_, row.x + start, row.y);
      if (!color) return;
      const auto index = static_cast<Id>(row.channels[0][start]);
      seen.emplace(index, *color);
      indices_->runs(0, row.y).push_back({row.x + start, row.x + end, index, 1});
    });
    const std::lock_guard guard(lock);
    palette_.merge(seen);
  });
}

void IndexPass::look_for_damage(Warnings& warnings) {
  const std::string& file = pass_.file->name;
  const auto warn_filtered = [&](const std::string& sign) {
    warnings.warn(
        "filtered ids",
        fmt::format("{}: the ID pass looks filtered, {}; render it unfiltered, or use Cryptomatte or --mask{}", file,
                    sign, colored_ ? " (for dithered or compressed colours, --id-tolerance)" : ""));
  };
  filtered_ = looks_filtered(*objects(), !colored_ && has_fractions_);
  if (filtered_) {
    warn_filtered("so objects' edges hold IDs of no object");
  } else if (const std::optional<Id> id =
                 colored_ || palette_.empty() ? find_blended_id(*objects(), colored_) : std::nullopt) {
    warn_filtered(fmt::format("as {} lies only on the border between two others",
                              colored_ ? fmt::format("#{:06x}", *id & ~opaque_black) : std::to_string(*id)));
  }
  constexpr Id first_shared_half = 2048;  // 2049 is stored as 2048.
  const auto& present = indices_->objects();
  if (pass_.type() == io::SampleType::half && !colored_ &&
      present.lower_bound(first_shared_half) != present.upper_bound(static_cast<Id>(io::largest_half)))
    warnings.warn("half ids", file + ": half floats merge IDs from 2048 up; render the ID pass as 32-bit");
}

}  // namespace limn
