#include "core/compare/html_report.h"

#include <algorithm>
#include <numeric>

#include "core/compare/heat_map.h"
#include "core/compare/json_report.h"
#include "core/compare/onsets.h"
#include "core/compare/packing.h"
#include "core/compare/pairs.h"
#include "core/compare/preview.h"

namespace limn::compare {
namespace {

/// The figure that the limits are chiefly about, by its name in JSON. It orders the pairs.
struct LeadFigure {
  const char* name;
  double (*badness)(const Figures&);
};

LeadFigure lead_figure(const Criteria& criteria) {
  if (criteria.max_flip) return {"flip", [](const Figures& f) { return f.flip.value_or(Score{}).value; }};
  if (criteria.min_ssim) return {"ssim", [](const Figures& f) { return -f.ssim.value_or(Score{}).value; }};
  if (criteria.min_psnr) return {"psnr", [](const Figures& f) { return -f.psnr; }};
  if (criteria.allow_percent)
    return {"failed_pixels", [](const Figures& f) { return static_cast<double>(f.failed_pixels); }};
  if (criteria.forgive_edges) return {"max_unforgiven", [](const Figures& f) { return f.max_unforgiven.value_or(0); }};
  if (criteria.tolerance || criteria.hard_limit) return {"max_error", [](const Figures& f) { return f.max_error; }};
  return {"rmse", [](const Figures& f) { return f.rmse; }};
}

/// Positions in `results`. Pairs that could not be measured come before those that could.
std::vector<std::size_t> worst_first(std::span<const Result> results, const LeadFigure& lead) {
  const auto severity = [&](std::size_t i) {
    const std::optional<Figures>& figures = results[i].figures;
    return std::tuple(results[i].status, !figures, figures ? lead.badness(*figures) : 0);
  };
  std::vector<std::size_t> order(results.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return severity(a) > severity(b); });
  return order;
}

/// Draws the pairs that it is given, in that order, ever more thriftily.
class Illustrator {
 public:
  Illustrator(const Criteria& criteria, const PictureBudget& budget, std::vector<std::string> worst_channels)
      : criteria_(criteria), budget_(budget), worst_channels_(std::move(worst_channels)) {}

  enum class Extent { crop, reduced_if_large, whole };

  bool has_room_for_crops() const { return crop_bytes_ < budget_.crop_bytes; }

  Json draw(const Result& result, Extent extent) {
    try {
      Json pictures = pictures_of(result, extent);
      const std::size_t cropped = text_size(pictures.value("crop", Json()));
      crop_bytes_ += cropped;
      bytes_ += text_size(pictures) - cropped;
      return pictures;
    } catch (const Error& error) {  // A pair that failed by its header has not had its pixels read until now.
      return {{"error", error.what()}};
    }
  }

 private:
  static std::unique_ptr<ImageFile> open(const std::filesystem::path& path) {
    return is_present(path) && !std::filesystem::is_directory(path) ? std::make_unique<ImageFile>(path) : nullptr;
  }

  static std::size_t text_size(const Json& json) {
    if (!json.is_structured()) return json.is_string() ? json.get_ref<const std::string&>().size() : 0;
    std::size_t size = 0;
    for (const Json& member : json) size += text_size(member);
    return size;
  }

  Json pictures_of(const Result& result, Extent extent) const {
    const auto actual = open(result.pair.actual), reference = open(result.pair.reference);
    if (!actual && !reference) return Json::object();
    if (actual && reference) expand_channels(*actual, *reference);
    PreviewRequest request{{}, result.figures ? result.figures->worst : std::nullopt, worst_channels_};
    Warnings already_shown([](const std::string&) {});
    const Comparison again = request.worst ? compare_pair(result.pair, criteria_, already_shown) : Comparison{};
    Box frame, &box = request.box = again.errors.box();
    for (const ImageFile* file : {actual.get(), reference.get()}) {
      if (file == nullptr) continue;
      const io::Part& part = file->part_of(file->channels().front());
      frame = unite(frame, part.display);
      if (again.errors.empty()) box = unite(box, part.data);
    }
    io::check_size(box, result.pair.name);

    const int reduction = (std::max(box.width(), box.height()) - 1) / budget_.reduced_side + 1;
    request.is_lossless = bytes_ < budget_.lossless_bytes && (extent == Extent::whole || reduction == 1);
    request.reduction = request.is_lossless ? 1 : reduction;
    request.is_crop_only = extent == Extent::crop;
    if (request.worst && has_room_for_crops()) {
      const int x = request.worst->x, y = request.worst->y;
      const int half = budget_.crop_side / 2;
      request.crop = intersect({x - half, y - half, x + half, y + half}, box);
    }
    Previews previews = draw_previews(actual.get(), reference.get(), request);
    Json json{{"frame", box_json(frame)},
              {"box", box_json(box)},
              {"reduction", request.reduction},
              {"layers", std::move(previews.layers)}};
    if (!previews.crops.empty())
      json["crop"] = {{"box", box_json(request.crop)}, {"layers", std::move(previews.crops)}};
    const auto add_heat = [&](Json& to, const Box& region, int smaller, bool is_lossless) {
      const HeatMap heat = draw_heat_map(again, criteria_, smaller, region);
      to["heat"] = picture_url(heat.picture, is_lossless ? "png" : "jpeg");
      json["heat_top"] = heat.top;
    };
    if (!again.errors.empty() && !request.is_crop_only) add_heat(json, box, request.reduction, request.is_lossless);
    if (json.contains("crop")) add_heat(json["crop"], request.crop, 1, true);
    return json;
  }

  const Criteria& criteria_;
  const PictureBudget& budget_;
  std::vector<std::string> worst_channels_;
  std::size_t bytes_ = 0, crop_bytes_ = 0;
};

/// Sets the "pictures" of those of `pairs` that the budget has room for.
void illustrate(std::span<const Result> results, const Criteria& criteria, const PictureBudget& budget, Json& pairs) {
  std::vector<std::size_t> order = worst_first(results, lead_figure(criteria));
  std::erase_if(order, [&](std::size_t i) { return results[i].status == Status::error; });
  std::vector<std::string> worst_channels;
  for (const std::size_t i : order) {
    const std::optional<Figures>& figures = results[i].figures;
    if (figures && figures->worst &&
        std::count(worst_channels.begin(), worst_channels.end(), figures->worst->channel) == 0)
      worst_channels.push_back(figures->worst->channel);
  }
  const std::vector<std::size_t> turns = turning_points(results, budget.pairs / 2);
  const auto is_turn = [&](std::size_t i) { return std::ranges::count(turns, i) > 0; };
  const std::size_t worst = order.empty() ? 0 : order.front();
  // The page opens on the worst pair, so that comes right after the first two places where something begins.
  const auto rank = [&](std::size_t i) {
    constexpr std::size_t leading = 4;
    const std::size_t turn = std::ranges::find(turns, i) - turns.begin();
    return is_turn(i) && turn < leading ? turn : i == worst ? leading : leading + 1 + turn;
  };
  std::ranges::stable_sort(order, {}, rank);
  Illustrator illustrator(criteria, budget, std::move(worst_channels));
  for (std::size_t served = 0; const std::size_t i : order) {
    using enum Illustrator::Extent;
    const bool fails = results[i].status != Status::passed;
    if (served++ < budget.pairs) {
      pairs[i]["pictures"] = illustrator.draw(results[i], fails || is_turn(i) || i == worst ? whole : reduced_if_large);
    } else if (fails && results[i].figures && results[i].figures->worst && illustrator.has_room_for_crops()) {
      pairs[i]["pictures"] = illustrator.draw(results[i], crop);
    }
  }
}

/// For a figure that the plot can show, the limit that applies to it.
Json limits_of(const Criteria& criteria) {
  Json limits = Json::object();
  const auto add = [&](const char* figure, const std::optional<double>& limit) {
    if (limit) limits[figure] = *limit;
  };
  add(criteria.forgive_edges ? "max_unforgiven" : "max_error",
      criteria.allow_percent || !criteria.tolerance ? criteria.hard_limit : criteria.tolerance);
  add("psnr", criteria.min_psnr);
  add("ssim", criteria.min_ssim);
  add("flip", criteria.max_flip);
  return limits;
}

/// JSON that cannot end the script element around it, or open a comment in it.
std::string script_safe(const Json& json) {
  const std::string text = json_text(json);
  std::string safe;
  std::size_t done = 0;
  for (std::size_t at = text.find('<'); at != std::string::npos; at = text.find('<', done)) {
    safe.append(text, done, at - done).append("\\u003c");
    done = at + 1;
  }
  return safe.append(text, done);
}

}  // namespace

std::string html_report_data(const std::string& title, std::span<const Result> results, const Criteria& criteria,
                             const Acceptance& acceptance, const PictureBudget& budget) {
  Json data{{"title", title},
            {"lead", lead_figure(criteria).name},
            {"limits", limits_of(criteria)},
            {"tolerates", criteria.tolerance.value_or(0) > 0 || criteria.forgive_edges},
            {"forgives_edges", criteria.forgive_edges},
            {"has_mask", criteria.ignore.has_value()},
            {"accept", results.size() > 1 ? acceptance.of_run() : nullptr},
            {"colors",
             {{"ramp", heat_ramp},
              {"faintest", faintest_error},
              {"unmatched", unmatched_color},
              {"tolerated", tolerated_color},
              {"ignored", ignored_color}}}};
  Json& pairs = data["pairs"];
  for (const Result& result : results) {
    Json pair = as_json(result);
    pair["name"] = result.pair.name;
    pair["position"] = pairs.size();
    pair["accept"] = acceptance.of_pair(result);
    if (results.size() > 1) pair["alone"] = acceptance.report_command(result.pair);
    pairs.push_back(std::move(pair));
  }
  for (const Stretch& stretch : find_stretches(results))
    pairs[stretch.first]["begins"] = stretch.fails ? "failure" : "difference";
  illustrate(results, criteria, budget, pairs);
  return script_safe(data);
}

}  // namespace limn::compare
