#pragma once

#include "core/tune/open_frame.h"

namespace limn::tune {

/// Thin stripes where the matte covers, and transparency elsewhere. They leave most of the look in sight, and its
/// edges.
Pixels overlay_pixels(const Box& display, const Plane& matte);

}  // namespace limn::tune
