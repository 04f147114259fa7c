#pragma once

#include "core/io/general_route.h"

namespace limn::io::oiio {

/// See GeneralRoute::open.
std::unique_ptr<ImageReader> open(const std::string& path, const std::string& format, int picture,
                                  const GeneralRoute::Contents& contents);

}  // namespace limn::io::oiio
