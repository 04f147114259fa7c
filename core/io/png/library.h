#pragma once

#include <png.h>

#include "core/io/long_jump.h"
#include "core/io/metadata.h"

/// What the PNG reader and writer share of libpng.
namespace limn::io::png {

/// Attributes that PNG has keywords of its own for.
inline constexpr Synonym keywords[] = {
    {"comments", "Description"}, {"Artist", "Author"}, {"DocumentName", "Title"}, {"owner", "Copyright"}};

/// The chunks about colour that limn keeps as they are stored, because what libpng makes of them varies by its version.
inline constexpr const char* color_chunks[] = {"cICP", "mDCV", "cLLI", "sRGB", "gAMA", "cHRM"};

/// The error pointer is a LongJump.
[[noreturn]] inline void on_error(png_structp png, const char* message) {
  static_cast<LongJump*>(png_get_error_ptr(png))->fail(message);
}
inline void on_warning(png_structp /*png*/, const char* /*message*/) {}

}  // namespace limn::io::png
