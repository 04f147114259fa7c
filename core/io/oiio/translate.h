#pragma once

#include <OpenImageIO/imageio.h>

#include "core/io/image.h"

/// Between OpenImageIO's descriptions of an image and limn's.
namespace limn::io::oiio {

OIIO::TypeDesc to_type(SampleType type);
Part to_part(const OIIO::ImageSpec& spec);
OIIO::ImageSpec to_spec(const Part& part);

}  // namespace limn::io::oiio
