#include "core/run/kept_metadata.h"

#include "core/base/text.h"
#include "core/io/color_tags.h"
#include "core/io/metadata.h"

namespace limn {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

bool is_for_display(const io::Attribute& attribute) {
  return io::is_color_tag(attribute) ||
         is_among(attribute.name, {io::pixel_aspect_name, io::orientation_name, "screenWindowCenter",
                                   "screenWindowWidth", "whiteLuminance", "adoptedNeutral", "envmap"});
}

bool is_credit(std::string_view name) {
  return is_among(lower_case(name), {"artist", "author", "iptc:creator", "owner", "copyright", "iptc:copyrightnotice",
                                     "comments", "description", "iptc:caption"});
}

/// What a reader needs to make sense of the other channels. The path of a sidecar manifest is not among it.
bool explains_passes(std::string_view name) {
  if (starts_with_any(name, {"cryptomatte/", "exr/cryptomatte/"})) return !name.ends_with("_file");
  return is_among(name, {"view", "multiView", "BlenderMultiChannel"});
}

/// What describes passes or storage that an output without the passes does not have.
bool is_stale(std::string_view name) {
  if (name.starts_with("arnold/aovs/RGBA/")) return false;
  return name == "order" ||  // Karma's list of channels.
         starts_with_any(name, {"cryptomatte/", "exr/cryptomatte/", "BlenderMultiChannel", "multiView", "preview",
                                "dwaCompressionLevel", "maxSamplesPerPixel", "arnold/aovs/", "textureformat",
                                "wrapmodes", "oiio:"});
}

}  // namespace

void thin_metadata(io::Part& layout, KeptMetadata kept, bool has_passes) {
  std::erase_if(layout.attributes, [&](const io::Attribute& attribute) {
    if (kept == KeptMetadata::all) return !has_passes && is_stale(attribute.name);
    return !is_for_display(attribute) && !(has_passes && explains_passes(attribute.name)) &&
           !(kept == KeptMetadata::credits && is_credit(attribute.name));
  });
}

}  // namespace limn
