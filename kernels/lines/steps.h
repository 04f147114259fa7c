#pragma once

#include "kernels/lines/relief.h"
#include "kernels/lines/stroke.h"

namespace limn::kernels {

/// Where depth steps by Depth::least_step of that share more than the slopes on both sides explain, and where the
/// background begins.
Strokes trace_steps(const Relief& relief, float share);

}  // namespace limn::kernels
