#pragma once

#include "kernels/lines/trace.h"
#include "kernels/surface/depth.h"

namespace limn::kernels {

/// The most that a point's lead can be.
inline constexpr float clear_lead = 2;

/// Puts the nearer side of each point in front, and gives the point its depth and its lead. `shapes` is what the traces
/// are the borders of, or null for measured lines. `depth` may be null too.
void order_sides(Traces& traces, const Coverage* shapes, const Depth* depth, const Box& frame);

}  // namespace limn::kernels
