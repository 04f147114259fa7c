#pragma once

#include "core/io/image.h"

namespace limn::io::oiio {

/// Encodes to memory, where no write can fail unnoticed.
std::string encode(const Encoding& encoding, const OutputPart& part);

}  // namespace limn::io::oiio
