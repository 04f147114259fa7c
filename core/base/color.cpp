#include "core/base/color.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace limn {
namespace {

std::vector<double> hex_channels(std::string_view digits) {
  const std::size_t size = digits.size() == 3 ? 1 : 2;
  if (digits.size() % size != 0 || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos)
    return {};
  std::vector<double> channels;
  for (std::size_t at = 0; at < digits.size(); at += size) {
    channels.push_back(static_cast<double>(to_integer(digits.substr(at, size), 16).value_or(0)) /
                       (size == 1 ? 15 : 255));
  }
  return channels;
}

/// The '#rrggbb[aa]' that the numbers spell, if they look like levels of 0..255; else "".
std::string as_levels(const std::vector<double>& channels) {
  constexpr double brightest_meant =
      20;  // Whole numbers up to here are everyday HDR colours, and almost black as levels.
  const auto is_level = [](double value) { return value <= 255 && value == std::floor(value); };
  if (!std::all_of(channels.begin(), channels.begin() + 3, is_level) ||
      *std::max_element(channels.begin(), channels.end()) <= brightest_meant)
    return "";
  std::string hex = "#";
  for (std::size_t c = 0; c < channels.size(); ++c) {
    const double level = c == 3 && channels[c] <= 1 ? 255 * channels[c] : std::min(channels[c], 255.0);
    hex += fmt::format("{:02x}", std::lround(level));
  }
  return hex;
}

std::string doubt_levels(const std::string& text) {
  if (trim(text).starts_with('#')) return "";
  const std::string hex = as_levels(parse_numbers(text, {0, limits::gain}));
  if (hex.empty()) return "";
  return fmt::format("{} is far brighter than white, which is 1,1,1; for levels of 0 to 255 write '{}'", text, hex);
}

Param color_param(std::string name, auto& value, const std::optional<Color>& initial, std::string help) {
  Param param{std::move(name), std::move(help), Param::Kind::value, "COLOR",
              [&value](const std::string& given, const std::string&) { value = parse_color(given); }};
  param.holds = Param::Holds::color;
  param.doubt = doubt_levels;
  if (initial) param.default_text = fmt::format("{}", fmt::join(initial->rgb, ","));
  return param;
}

}  // namespace

Rgb Color::working(const ColorSpace& space) const {
  if (!is_srgb) return rgb;
  Rgb value = converted(ColorSpace::srgb(), space, rgb);
  for (float& channel : value) channel = std::max(channel, 0.0f);  // It may lie outside the space's primaries.
  return value;
}

Color parse_color(std::string_view text) {
  text = trim(text);
  const bool is_hex = text.starts_with('#');
  std::vector<double> channels;
  if (is_hex) {
    channels = hex_channels(text.substr(1));
  } else if (text.find(',') != std::string_view::npos) {
    channels = parse_numbers(text, {0, limits::gain});
  }
  if (channels.size() == 3) channels.push_back(1);
  if (channels.size() != 4) throw usage_error("'{}' is not a colour; write r,g,b or r,g,b,opacity or '#rrggbb'", text);
  if (channels[3] > 1) {
    const std::string hex = as_levels(channels);
    throw usage_error("the opacity in '{}' is above 1{}", text,
                      hex.empty() ? "" : fmt::format("; for levels of 0 to 255 write '{}'", hex));
  }
  const auto channel = [&](int c) { return static_cast<float>(channels[c]); };
  return {{channel(0), channel(1), channel(2)}, channel(3), is_hex};
}

Param color(std::string name, Color& value, std::string help) {
  return color_param(std::move(name), value, value, std::move(help));
}

Param color(std::string name, std::optional<Color>& value, std::string help) {
  return color_param(std::move(name), value, value, std::move(help));
}

}  // namespace limn
