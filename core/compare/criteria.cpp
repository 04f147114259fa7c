#include "core/compare/criteria.h"

#include "core/base/text.h"

namespace limn::compare {
namespace {

/// A number, or a fraction such as 2/255.
Param error_limit(std::string name, std::optional<double>& value, std::string help) {
  const auto set = [&value](const std::string& given, const std::string&) {
    constexpr double largest = 1e30;
    const auto pieces = split(given, '/');
    const double above = to_number(pieces.front()).value_or(-1);
    const double below = pieces.size() == 1 ? 1 : to_number(pieces.back()).value_or(0);
    if (pieces.size() > 2 || !(above >= 0 && below > 0 && below <= largest && above / below <= largest))
      throw usage_error("'{}' is not a number from 0 to {}, or a fraction such as 2/255", given, largest);
    value = above / below;
  };
  return {std::move(name), std::move(help), Param::Kind::value, "E", set};
}

Param with_placeholder(std::string placeholder, Param param) {
  param.placeholder = std::move(placeholder);
  return param;
}

}  // namespace

void Criteria::check() const {
  if (forgive_edges && !counts_pixels() && !hard_limit)
    throw usage_error("--forgive-edges does not change PSNR, SSIM or FLIP; give it a --tolerance or --hard-limit");
}

Params Criteria::params() {
  Params all;
  add_group(all, "Pixel limits",
            {error_limit("tolerance", tolerance,
                         "A pixel fails if a channel differs by more than this, such as 0.001 or 2/255. Without any "
                         "limit, every difference fails."),
             with_placeholder(
                 "P", number("allow-percent", allow_percent, {0, 100}, "This percentage of the pixels may fail.")),
             error_limit("hard-limit", hard_limit, "No channel of any pixel may differ by more than this."),
             flag("forgive-edges", forgive_edges,
                  "Let anti-aliasing differ: measure each sample against the range of the other image's 3x3 "
                  "neighbourhood, both ways. IDs and NaNs stay exact.")});
  add_group(
      all, "Metric limits",
      {with_placeholder("DB", number("min-psnr", min_psnr, {-1000, 1000}, "The lowest PSNR that passes, in dB.")),
       with_placeholder("S", number("min-ssim", min_ssim, {-1, 1}, "The lowest SSIM that passes, in every layer.")),
       with_placeholder("F", number("max-flip", max_flip, {0, 1},
                                    "The highest mean FLIP that passes, in every layer: LDR-FLIP for 8- and 16-bit "
                                    "images, HDR-FLIP for floats.")),
       number("flip-ppd", flip_ppd, {10, 500}, "Pixels per degree of the view that FLIP assumes.")});
  add_group(all, "What to compare",
            {texts("channels", "LIST", channels, "Only these channels, layers or wildcards, with commas between them."),
             flag("expand-channels", expand_channels,
                  "Let grey match RGB with equal channels, and no alpha match opaque alpha."),
             with_placeholder("MASK", source("ignore", ignore,
                                             "Leave out the pixels where this image is above 0. FILE reads its first "
                                             "channel, FILE:A another, and :NAME a channel of the reference."))});
  return all;
}

}  // namespace limn::compare
