#include "core/compare/html_report.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/compare/heat_map.h"
#include "core/compare/json_report.h"
#include "core/compare/pairs.h"
#include "core/compare/preview.h"
#include "core/compare/report_page.h"

namespace limn::compare {
namespace {

std::string data_url(const Picture& picture, const std::string& format) {
  constexpr std::string_view base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string bytes = encode_picture(picture, format);
  std::string url = fmt::format("data:image/{};base64,", format);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (std::size_t i = 0; i < 3; ++i) group = group << 8 | (i < count ? static_cast<std::uint8_t>(bytes[at + i]) : 0);
    for (std::size_t i = 0; i < 4; ++i) url += i <= count ? base64[(group >> (18 - 6 * i)) & 63] : '=';
  }
  return url;
}

/// Larger is worse. Pairs that could not be measured come before those that could.
auto severity(const Result& result) {
  const Figures figures = result.figures.value_or(Figures{});
  return std::tuple(result.status, !result.figures, figures.flip.value_or(Score{}).value,
                    -figures.ssim.value_or(Score{}).value, figures.rmse);
}

class Illustrator {
 public:
  Illustrator(const Criteria& criteria, const PictureBudget& budget) : criteria_(criteria), budget_(budget) {}

  /// Null if there is nothing to show, or no room.
  Json draw(const Result& result) {
    if (result.status == Status::error || pairs_ >= budget_.pairs) return nullptr;
    try {
      return pictures_of(result);
    } catch (const Error& error) {  // A pair that failed by its header has not had its pixels read until now.
      return {{"error", error.what()}};
    }
  }

 private:
  static std::unique_ptr<ImageFile> open(const std::filesystem::path& path) {
    return is_present(path) && !std::filesystem::is_directory(path) ? std::make_unique<ImageFile>(path) : nullptr;
  }

  Json pictures_of(const Result& result) {
    const auto actual = open(result.pair.actual), reference = open(result.pair.reference);
    if (!actual && !reference) return nullptr;
    const bool differs = result.figures && result.figures->worst;
    Warnings already_shown([](const std::string&) {});
    const Comparison again = differs ? compare_pair(result.pair, criteria_, already_shown) : Comparison{};
    Box box = again.errors.box();
    for (const ImageFile* file : {actual.get(), reference.get()}) {
      if (file != nullptr && again.errors.empty()) box = unite(box, file->part_of(file->channels().front()).data);
    }
    io::check_size(box, result.pair.name);

    const bool full_size = bytes_ < budget_.full_size_bytes && (result.status != Status::passed || pairs_ == 0);
    const int reduction = full_size ? 1 : (std::max(box.width(), box.height()) - 1) / budget_.reduced_side + 1;
    ++pairs_;
    const auto embed = [&](const Picture& picture) {
      std::string url = data_url(picture, reduction > 1 ? "jpeg" : "png");
      bytes_ += url.size();
      return url;
    };
    Json json{{"x", box.x0}, {"y", box.y0}, {"width", box.width()}, {"height", box.height()}, {"reduction", reduction}};
    const std::string worst_channel = differs ? result.figures->worst->channel : "";
    for (const Preview& preview : draw_previews(actual.get(), reference.get(), worst_channel, box, reduction)) {
      Json layer{{"name", preview.layer}};
      if (preview.actual) layer["actual"] = embed(*preview.actual);
      if (preview.reference) layer["reference"] = embed(*preview.reference);
      json["layers"].push_back(std::move(layer));
    }
    if (!again.errors.empty()) {
      const HeatMap heat = draw_heat_map(again, criteria_, reduction);
      json["heat"] = embed(heat.picture);
      json["heat_top"] = heat.top;
    }
    return json;
  }

  const Criteria& criteria_;
  const PictureBudget& budget_;
  std::size_t bytes_ = 0;
  int pairs_ = 0;
};

/// For a figure that the plot can show, the limit that applies to it.
Json limits_of(const Criteria& criteria) {
  Json limits = Json::object();
  const auto add = [&](const char* figure, const std::optional<double>& limit) {
    if (limit) limits[figure] = *limit;
  };
  add("max_error", criteria.allow_percent || !criteria.tolerance ? criteria.hard_limit : criteria.tolerance);
  add("psnr", criteria.min_psnr);
  add("ssim", criteria.min_ssim);
  add("flip", criteria.max_flip);
  return limits;
}

/// JSON that cannot end the script element around it, or open a comment in it.
std::string script_safe(const Json& json) {
  std::string safe;
  for (const char c : json_text(json)) c == '<' ? safe += "\\u003c" : safe += c;
  return safe;
}

}  // namespace

std::string html_report(const std::string& title, std::span<const Result> results, const Criteria& criteria,
                        const PictureBudget& budget) {
  std::vector<std::size_t> order(results.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return severity(results[a]) > severity(results[b]); });
  Json data{{"title", title},
            {"limits", limits_of(criteria)},
            {"has_tolerance", criteria.tolerance.value_or(0) > 0},
            {"has_mask", criteria.ignore.has_value()},
            {"colors",
             {{"ramp", heat_ramp},
              {"unmatched", unmatched_color},
              {"tolerated", tolerated_color},
              {"ignored", ignored_color}}}};
  Illustrator illustrator(criteria, budget);
  for (const std::size_t position : order) {
    Json pair = as_json(results[position]);
    pair["name"] = results[position].pair.name;
    pair["position"] = position;
    pair["pictures"] = illustrator.draw(results[position]);
    data["pairs"].push_back(std::move(pair));
  }
  return report_page(script_safe(data));
}

}  // namespace limn::compare
