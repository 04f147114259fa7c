#include "core/io/color_tags.h"

#include <fmt/core.h>

#include "core/io/icc.h"
#include "core/io/metadata.h"

namespace limn::io {
namespace {

constexpr const char *interop_name = "colorInteropID", *chromaticities_name = "chromaticities";

/// ITU-T H.273's codes, as a PNG's cICP holds them.
struct CodedPrimaries {
  int code;
  Chromaticities xy;
};
constexpr CodedPrimaries coded_primaries[] = {{1, {0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329}},
                                              {5, {0.64, 0.33, 0.29, 0.6, 0.15, 0.06, 0.3127, 0.329}},
                                              {6, {0.63, 0.34, 0.31, 0.595, 0.155, 0.07, 0.3127, 0.329}},
                                              {7, {0.63, 0.34, 0.31, 0.595, 0.155, 0.07, 0.3127, 0.329}},
                                              {9, {0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329}},
                                              {11, {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351}},
                                              {12, {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329}}};
struct CodedTransfer {
  int code;
  Transfer::Kind kind;
  float gamma = 1;
};
/// Codes 1, 6, 14 and 15 name a camera's curve, whose pictures are made for BT.1886's display.
constexpr CodedTransfer coded_transfers[] = {{1, Transfer::Kind::power, 2.4f},  {4, Transfer::Kind::power, 2.2f},
                                             {5, Transfer::Kind::power, 2.8f},  {6, Transfer::Kind::power, 2.4f},
                                             {8, Transfer::Kind::linear},       {13, Transfer::Kind::srgb},
                                             {14, Transfer::Kind::power, 2.4f}, {15, Transfer::Kind::power, 2.4f}};

std::vector<Attribute> color_tags_of(const Part& part) {
  std::vector<Attribute> tags;
  std::ranges::copy_if(part.attributes, std::back_inserter(tags), is_color_tag);
  return tags;
}

ColorSpace unknown_space(const std::string& file, const std::string& tag, const std::string& identity,
                         bool is_linear = false) {
  return ColorSpace::unknown(
      identity,
      fmt::format("{}: its colours need converting, but limn does not know {}; say what it holds with "
                  "--input-colorspace",
                  file, tag),
      is_linear);
}

std::optional<ColorTag> tag_of_exr_part(const Part& part, const std::string& file) {
  const auto tagged = [&](ColorSpace space, const char* source) {
    return ColorTag{std::move(space), source, color_tags_of(part), {"exr"}};
  };
  const Attribute* id = find_attribute(part, interop_name, "string");
  if (id != nullptr && !id->bytes.empty() && id->bytes != "unknown") {
    if (std::optional<ColorSpace> known = ColorSpace::from_interop_id(id->bytes)) return tagged(*known, interop_name);
    const bool is_linear = id->bytes.substr(id->bytes.rfind(':') + 1).starts_with("lin_");
    ColorSpace space = unknown_space(file, fmt::format("its {} '{}'", interop_name, id->bytes), id->bytes, is_linear);
    space.name = id->bytes;
    return tagged(space, interop_name);
  }
  if (const Attribute* stated = find_attribute(part, chromaticities_name, chromaticities_name)) {
    Chromaticities xy{};
    const std::vector<float> numbers = stated->as<float>();
    if (numbers.size() == xy.size()) std::ranges::copy(numbers, xy.begin());
    if (const auto primaries = Primaries::from_chromaticities(xy)) return tagged({*primaries}, chromaticities_name);
  }
  if (const Attribute* flag = find_attribute(part, aces_flag_name, "int"); flag && flag->as<int>() == std::vector{1})
    return tagged(ColorSpace::from_interop_id("lin_ap0_scene").value(), aces_flag_name);
  return std::nullopt;
}

/// The first part speaks for those that say nothing, unless it is data.
std::optional<ColorTag> tag_of_exr(const Header& header, int part, const std::string& file) {
  if (std::optional<ColorTag> own = tag_of_exr_part(header.parts[part], file)) return own;
  std::optional<ColorTag> first = tag_of_exr_part(header.parts[0], file);
  return first && first->space.transfer.kind != Transfer::Kind::data ? first : std::nullopt;
}

std::optional<ColorTag> tag_of_profile(const Part& part, bool is_float, bool is_grey, const std::string& file) {
  const Attribute* profile = find_attribute(part, profile_name, "icc");
  if (profile == nullptr) return std::nullopt;
  const ProfileKind kind = profile_kind(profile->bytes);
  // Inks have become sRGB by now, and a profile for other channels than the file's describes nothing.
  if (kind == ProfileKind::other || (kind == ProfileKind::grey && !is_grey)) return std::nullopt;
  ColorTag tag{
      space_of_profile(profile->bytes).value_or(unknown_space(file, "its ICC profile", profile->bytes, is_float)),
      "ICC profile"};
  if (kind == ProfileKind::grey && std::abs(tag.space.transfer.gamma - 2.2f) < 0.01f) tag.space = ColorSpace::srgb();
  // Programs pass an sRGB profile on to float files that are linear all the same.
  if (is_float && tag.space == ColorSpace::srgb()) tag.space = {};
  if (kind == ProfileKind::grey) return tag;  // limn writes RGB, which cannot take it.
  tag.attributes = {*profile};
  tag.formats = {"jpeg", "tiff"};
  if (fits_png(profile->bytes)) tag.formats.emplace_back("png");
  return tag;
}

/// Empty unless the chunk is there, with that many numbers of `width` bytes each.
std::vector<double> chunk_numbers(const Part& part, std::string_view name, std::size_t count, std::size_t width) {
  const Attribute* chunk = find_attribute(part, name, png_chunk_type);
  if (chunk == nullptr || chunk->bytes.size() != count * width) return {};
  std::vector<double> numbers(count);
  for (std::size_t i = 0; i < chunk->bytes.size(); ++i)
    numbers[i / width] = 256 * numbers[i / width] + static_cast<unsigned char>(chunk->bytes[i]);
  return numbers;
}

std::optional<ColorSpace> space_of_codes(const Part& part, const std::string& file) {
  constexpr int unspecified = 2;
  const std::vector<double> codes = chunk_numbers(part, "cICP", 4, 1);
  if (codes.empty() || codes[0] == unspecified || codes[1] == unspecified) return std::nullopt;
  const auto* primaries = std::ranges::find(coded_primaries, static_cast<int>(codes[0]), &CodedPrimaries::code);
  const auto* transfer = std::ranges::find(coded_transfers, static_cast<int>(codes[1]), &CodedTransfer::code);
  const bool is_full_range_rgb = codes[2] == 0 && codes[3] == 1;
  if (primaries != std::end(coded_primaries) && transfer != std::end(coded_transfers) && is_full_range_rgb)
    return ColorSpace{Primaries::from_chromaticities(primaries->xy).value(), {transfer->kind, transfer->gamma}};
  const std::string text = fmt::format("its cICP {},{},{},{}", codes[0], codes[1], codes[2], codes[3]);
  return unknown_space(file, text, text);
}

/// Either chunk may be missing, and is then sRGB's.
std::optional<ColorTag> tag_of_gamma(const Part& part) {
  constexpr double unit = 100000, rounding = 0.005;
  const std::vector<double> gamma = chunk_numbers(part, "gAMA", 1, 4), points = chunk_numbers(part, "cHRM", 8, 4);
  Chromaticities xy{};
  for (std::size_t i = 0; i < points.size(); ++i) xy[(i + 6) % 8] = points[i] / unit;  // White comes first.
  const std::optional<Primaries> primaries = Primaries::from_chromaticities(xy);
  const double exponent = gamma.empty() ? 0 : gamma[0] / unit;
  if (exponent == 0 && !primaries) return std::nullopt;
  ColorTag tag{{primaries.value_or(Primaries()), {Transfer::Kind::srgb}},
               exponent == 0 ? "cHRM"
               : primaries   ? "gAMA and cHRM"
                             : "gAMA"};
  const bool means_srgb = std::abs(exponent - 1 / 2.2) < rounding && tag.space.primaries == Primaries();
  if (std::abs(exponent - 1) < rounding) {
    tag.space.transfer = {};
  } else if (exponent > 0 && !means_srgb) {
    tag.space.transfer = {Transfer::Kind::power, static_cast<float>(1 / exponent)};
  }
  return tag;
}

/// In the order of the PNG specification.
std::optional<ColorTag> tag_of_png(const Header& header, bool is_grey, const std::string& file) {
  const Part& part = header.parts[0];
  std::optional<ColorTag> tag;
  if (const std::optional<ColorSpace> coded = space_of_codes(part, file)) {
    tag = ColorTag{*coded, "cICP"};
  } else if (std::optional<ColorTag> profiled = tag_of_profile(part, false, is_grey, file)) {
    return profiled;
  } else if (!header.tagged_linear) {
    tag = find_attribute(part, "sRGB", png_chunk_type) ? ColorTag{ColorSpace::srgb(), "sRGB"} : tag_of_gamma(part);
  }
  if (!tag || tag->space == ColorSpace::srgb()) return tag;
  tag->attributes = color_tags_of(part);
  tag->formats = {"png"};
  return tag;
}

}  // namespace

ColorTag read_color_tag(const Header& header, int part, SampleType type, bool is_grey, const std::string& file) {
  const bool has_levels = type == SampleType::uint8 || type == SampleType::uint16;
  const std::optional<ColorTag> tag = header.format == "exr" ? tag_of_exr(header, part, file)
                                      : header.format == "png"
                                          ? tag_of_png(header, is_grey, file)
                                          : tag_of_profile(header.parts[part], !has_levels, is_grey, file);
  const bool is_linear = !has_levels || header.tagged_linear;
  ColorTag found =
      tag.value_or(ColorTag{is_linear ? ColorSpace() : ColorSpace::srgb(), has_levels && is_linear ? "header" : ""});
  found.in_floats = !has_levels;
  found.file = file;
  return found;
}

std::vector<Attribute> exr_tags_for(const ColorSpace& space) {
  if (space.transfer.kind == Transfer::Kind::data) return {{interop_name, "string", "data"}};
  if (space.primaries == Primaries()) return {};
  if (const KnownPrimaries* known = find_known(space.primaries))
    return {{interop_name, "string", fmt::format("lin_{}_scene", known->id)}};
  std::array<float, 8> xy{};
  std::ranges::transform(space.primaries.chromaticities(), xy.begin(), [](double v) { return static_cast<float>(v); });
  return {{chromaticities_name, chromaticities_name, {reinterpret_cast<const char*>(xy.data()), sizeof xy}}};
}

bool is_color_tag(const Attribute& attribute) {
  return attribute.type == "icc" || attribute.type == png_chunk_type || attribute.name == interop_name ||
         attribute.name == chromaticities_name || attribute.name == aces_flag_name;
}

}  // namespace limn::io
