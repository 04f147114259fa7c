#pragma once

#include <optional>

#include "kernels/reading/coverage.h"
#include "kernels/surface/depth.h"

namespace limn::kernels {

/// Coverage is the product of these two.
struct SplitCoverage {
  Plane shape;       ///< How much of each pixel a surface lies in.
  Plane visibility;  ///< How much of that surface reaches the eye, on it and a pixel around; 0 elsewhere.
  /// Whether some surface fades away wholly, as in thick fog. What has no coverage may then be hidden, and not absent.
  bool fades_out = false;
};

/// Whether some 3x3 pixels are all partly covered, as none are at a sharp, opaque edge. If not, there is nothing to
/// split.
bool has_partial_patch(const Coverage& objects);

/// Tells what is see-through from what is only partly in a pixel. Nothing if all of it is opaque. `depth` may be null.
std::optional<SplitCoverage> split_coverage(const Plane& coverage, const Depth* depth);

}  // namespace limn::kernels
