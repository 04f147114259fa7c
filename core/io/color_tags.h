#pragma once

#include "core/base/color_space.h"
#include "core/io/image.h"

/// What files say about their own colours.
namespace limn::io {

struct ColorTag {
  ColorSpace space;
  /// What said so: such as "colorInteropID", "cICP" or "ICC profile". Empty if only the type of sample did.
  std::string source{};
  /// What says the same in another file, and the formats that can hold it. Plain sRGB needs none.
  std::vector<Attribute> attributes{};
  std::vector<std::string> formats{};
  bool in_floats = false;
  std::string file{};  ///< For messages.
};

/// For colour channels of that type in that part. Without a tag, 8 and 16 bits are sRGB and the rest is linear.
/// A tag that limn does not know gives ColorSpace::unknown, whose complaint names `file`.
ColorTag read_color_tag(const Header& header, int part, SampleType type, bool is_grey, const std::string& file);

/// What says that an EXR is in that space, which is linear. Rec. 709 needs nothing.
std::vector<Attribute> exr_tags_for(const ColorSpace& space);

bool is_color_tag(const Attribute& attribute);

}  // namespace limn::io
