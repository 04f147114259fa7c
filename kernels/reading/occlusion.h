#pragma once

#include "kernels/reading/anchor.h"
#include "kernels/reading/cell_map.h"

/// What stands in front of a shape. The depth covers the shape's limits.
namespace limn::kernels {

/// Over `region`, the depth of the shape's closest solid pixel; the background's if it has none.
Plane object_depth(const View& shape, const Depth& depth, const Box& region);

/// Over `region`, the share of each pixel that hides the closest pixel of the shape's edge. It is 0 or 1 but where the
/// frame's reading found `softness`.
Plane find_occluders(const View& shape, const Depth& depth, const CellMap& softness, const Box& region);

}  // namespace limn::kernels
