#pragma once

#include "kernels/reading/coverage.h"
#include "kernels/surface/depth.h"

namespace limn::kernels {

/// The depth without what is see-through, which hides nothing. `sheer` is the coverage of that, and `shapes` are the
/// objects that are seen through it. Behind a pane so dense that no sample passes it, they keep the pane's depth.
Depth depth_behind(const Plane& sheer, const Coverage& shapes, const Depth& depth);

}  // namespace limn::kernels
