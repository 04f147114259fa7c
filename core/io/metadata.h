#pragma once

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string_view>

#include "core/io/image.h"

/// How the metadata of other formats is named as attributes. The OpenImageIO module shares it, so it is all inline.
namespace limn::io {

inline constexpr const char *pixel_aspect_name = "pixelAspectRatio", *orientation_name = "Orientation",
                            *profile_name = "ICCProfile", *aces_flag_name = "acesImageContainerFlag";
/// The type of an attribute that is a whole chunk of a PNG, under the chunk's name.
inline constexpr const char* png_chunk_type = "png";

/// Whether OpenImageIO's name for a colour space is a linear one: "Linear" up to version 2.4, and since then such as
/// "lin_srgb".
inline bool names_linear_space(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name == "linear" || name == "scene_linear" || name.starts_with("lin_");
}

/// Two names for one thing.
struct Synonym {
  std::string_view ours, theirs;
};
inline std::string our_name(std::string_view name, std::span<const Synonym> synonyms) {
  const auto found = std::ranges::find(synonyms, name, &Synonym::theirs);
  return std::string(found != synonyms.end() ? found->ours : name);
}
inline std::string their_name(std::string_view name, std::span<const Synonym> synonyms) {
  const auto found = std::ranges::find(synonyms, name, &Synonym::ours);
  return std::string(found != synonyms.end() ? found->theirs : name);
}

/// OpenEXR's names, and those of TIFF and OpenImageIO.
inline constexpr Synonym general_names[] = {{pixel_aspect_name, "PixelAspectRatio"}, {"timeCode", "smpte:TimeCode"},
                                            {"framesPerSecond", "FramesPerSecond"},  {"capDate", "DateTime"},
                                            {"comments", "ImageDescription"},        {"owner", "Copyright"}};

struct TextTag {
  const char* name;
  int number;
  bool in_exif = true;
};
/// The text that TIFF has tags for. Exif uses the same numbers.
inline constexpr TextTag text_tags[] = {{"DocumentName", 269, false},
                                        {"comments", 270},
                                        {"Make", 271},
                                        {"Model", 272},
                                        {"Software", 305},
                                        {"capDate", 306},
                                        {"Artist", 315},
                                        {"HostComputer", 316, false},
                                        {"owner", 33432}};

/// Names that steer OpenImageIO's codecs, or describe one file's storage, and so must not pass from file to file.
inline bool is_about_storage(std::string_view name) {
  const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  for (const std::string_view prefix : {"oiio:", "openexr:", "tiff:", "png:", "jpeg:", "targa:", "ICCProfile:",
                                        "screenWindow", "thumbnail_", "compression", "planarconfig", "XResolution",
                                        "YResolution", "ResolutionUnit", "Exif:ExifVersion", "Exif:FlashPixVersion"}) {
    if (std::ranges::equal(name.substr(0, prefix.size()), prefix, same_letter)) return true;
  }
  return name == "name";
}

/// Whether the part has camera or catalogue data, which only OpenImageIO can put into Exif, IPTC and XMP blocks.
inline bool has_rich_metadata(const Part& part) {
  return std::ranges::any_of(part.attributes, [](const Attribute& attribute) {
    const std::string& name = attribute.name;
    return !is_about_storage(name) &&
           (name.starts_with("Exif:") || name.starts_with("GPS:") || name.starts_with("IPTC:") || name == "Keywords" ||
            name == "ExposureTime" || name == "FNumber");
  });
}

inline void remove_attribute(Part& part, std::string_view name) {
  std::erase_if(part.attributes, [&](const Attribute& other) { return other.name == name; });
}

/// Replaces any of the same name.
inline void set_attribute(Part& part, Attribute attribute) {
  remove_attribute(part, attribute.name);
  part.attributes.push_back(std::move(attribute));
}

template <class Number>
Attribute number_attribute(const char* name, Number value) {
  static_assert(std::is_same_v<Number, int> || std::is_same_v<Number, float>);
  return {name, std::is_same_v<Number, int> ? "int" : "float", {reinterpret_cast<const char*>(&value), sizeof value}};
}

/// Null unless it has that type.
inline const Attribute* find_attribute(const Part& part, std::string_view name, std::string_view type) {
  const Attribute* found = part.find(name);
  return found != nullptr && found->type == type ? found : nullptr;
}

/// A pixel's width over its height; 1 unless the part gives a usable one.
inline float pixel_aspect(const Part& part) {
  const Attribute* found = find_attribute(part, pixel_aspect_name, "float");
  const float aspect = found != nullptr ? found->as<float>().at(0) : 1;
  return std::isfinite(aspect) && aspect > 0 ? aspect : 1;
}

/// As Exif and TIFF number it, from 1 (upright) to 8.
inline int orientation(const Part& part) {
  const Attribute* found = find_attribute(part, orientation_name, "int");
  const int value = found != nullptr ? found->as<int>().at(0) : 1;
  return value >= 1 && value <= 8 ? value : 1;
}

}  // namespace limn::io
