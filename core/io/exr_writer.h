#pragma once

#include "core/io/image.h"

namespace limn::io {

/// A scanline EXR file. `compression` is NAME[:LEVEL], or empty for ZIP. Throws std::runtime_error.
std::string encode_exr(const std::string& compression, std::span<const OutputPart> parts);

}  // namespace limn::io
