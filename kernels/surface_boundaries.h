#pragma once

#include "kernels/crossing.h"

/// Depth and normals are as in surface.h.
namespace limn::kernels {

/// Where depth steps by `threshold`, as a share of itself, more than the slopes on both sides explain; and where
/// the background begins. Slopes are those of 1 / depth, so no plane has any, however it is seen.
Crossings depth_crossings(const Plane& depth, float threshold);

/// Where normals turn fastest, and by `degrees` between the pixels `reach` beyond each side. With `silhouettes`,
/// also where they end.
Crossings crease_crossings(const Vectors& normals, double degrees, int reach, bool silhouettes);

}  // namespace limn::kernels
