#pragma once

#include <map>

#include "kernels/reading/coverage.h"

namespace limn::kernels {

/// The stratum of an object that is in the passes and not in the picture, as a shadow catcher is.
inline constexpr int no_stratum = -1;

/// Sorts objects into strata, within which none is seen through another. It lists those that are not in stratum 0.
/// `alpha` is the picture's, and may be null.
std::map<std::uint32_t, int> assign_strata(const Coverage& objects, const Plane* alpha);

}  // namespace limn::kernels
