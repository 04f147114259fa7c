#pragma once

#include "kernels/lines/stroke.h"
#include "kernels/reading/reading.h"

namespace limn::kernels {

/// The contours of a stratum's shapes, and the centre lines of its wires, with the softness and visibility of each
/// point. This is the one tracer of shapes: ink, outline and a cel rim on all sides draw what it finds.
Strokes trace_shapes(const Stratum& stratum);

}  // namespace limn::kernels
