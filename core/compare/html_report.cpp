#include "core/compare/html_report.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/compare/heat_map.h"
#include "core/compare/json_report.h"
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

/// The first and last frame of each stretch of failures, and the frames just outside it. Long stretches come first.
std::set<std::size_t> ends_of_faults(std::span<const Result> results, std::size_t most) {
  std::vector<std::pair<std::size_t, std::size_t>> stretches;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i].pair.frame || results[i].status != Status::failed) continue;
    if (stretches.empty() || stretches.back().second + 1 != i) stretches.emplace_back(i, i);
    stretches.back().second = i;
  }
  std::stable_sort(stretches.begin(), stretches.end(),
                   [](const auto& a, const auto& b) { return a.second - a.first > b.second - b.first; });
  std::set<std::size_t> ends;
  for (const auto& [first, last] : stretches) {
    for (const std::size_t i : {first, last, first > 0 ? first - 1 : first, std::min(last + 1, results.size() - 1)}) {
      if (ends.size() < most) ends.insert(i);
    }
  }
  return ends;
}

Json box_json(const Box& box) {
  return {{"x", box.x0}, {"y", box.y0}, {"width", box.width()}, {"height", box.height()}};
}

/// Draws the pairs that it is given, in that order, ever more thriftily.
class Illustrator {
 public:
  Illustrator(const Criteria& criteria, const PictureBudget& budget, std::vector<std::string> worst_channels)
      : criteria_(criteria), budget_(budget), worst_channels_(std::move(worst_channels)) {}

  /// A pair that is not of interest is reduced if it is large.
  Json draw(const Result& result, bool is_of_interest) {
    try {
      Json pictures = pictures_of(result, is_of_interest);
      bytes_ += text_size(pictures);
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

  Json pictures_of(const Result& result, bool is_of_interest) const {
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
    request.is_lossless = bytes_ < budget_.lossless_bytes && (is_of_interest || reduction == 1);
    request.reduction = request.is_lossless ? 1 : reduction;
    Json json{{"frame", box_json(frame)}, {"box", box_json(box)}, {"reduction", request.reduction}};
    json["layers"] = draw_previews(actual.get(), reference.get(), request);
    if (!again.errors.empty()) {
      const HeatMap heat = draw_heat_map(again, criteria_, request.reduction);
      json["heat"] = picture_url(heat.picture, request.is_lossless ? "png" : "jpeg");
      json["heat_top"] = heat.top;
    }
    return json;
  }

  const Criteria& criteria_;
  const PictureBudget& budget_;
  std::vector<std::string> worst_channels_;
  std::size_t bytes_ = 0;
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
  const std::set<std::size_t> ends = ends_of_faults(results, budget.pairs / 2);
  std::size_t spare = budget.pairs - ends.size();
  Illustrator illustrator(criteria, budget, std::move(worst_channels));
  for (const std::size_t i : order) {
    if (!ends.contains(i) && spare == 0) continue;
    if (!ends.contains(i)) --spare;
    const bool is_of_interest = results[i].status != Status::passed || ends.contains(i) || i == order.front();
    pairs[i]["pictures"] = illustrator.draw(results[i], is_of_interest);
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
    pairs.push_back(std::move(pair));
  }
  illustrate(results, criteria, budget, pairs);
  return script_safe(data);
}

}  // namespace limn::compare
