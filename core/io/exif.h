#pragma once

#include <string>
#include <string_view>

#include "core/io/image.h"

/// The everyday part of an Exif block: the orientation, and the text that TIFF has tags for.
namespace limn::io {

/// What a block starts with in a JPEG. In PNG and WebP it starts after this.
inline constexpr std::string_view exif_prefix{"Exif\0\0", 6};

/// Adds the block's tags to the first part, and notes if there are others. The prefix may be there or not.
void read_exif(std::string_view block, Header& header);

/// A block, with its prefix, that fits in a JPEG.
std::string write_exif(const Part& part, bool srgb);

/// The pictures, previews aside, that a JPEG's marker lists in the Multi-Picture Format; 0 if it is no such list.
int count_listed_pictures(std::string_view marker);

/// The chunk of that name, such as EXIF, in a WebP file; empty if it has none.
std::string_view chunk_in_webp(std::string_view file, std::string_view name);

}  // namespace limn::io
