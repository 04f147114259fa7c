#pragma once

#include <functional>
#include <vector>

#include "tests/support/images.h"

/// Kernels against plain scalar twins.
namespace limn::test {

/// From 1x1 up, odd and even, and either side of every vector width.
const std::vector<Box>& awkward_boxes();

/// Checks that the kernel is within `tolerance` of its twin on every SIMD target, with the same bits on all.
void check_twin(const std::function<Plane()>& kernel, const Plane& twin, float tolerance);

using Rows = std::vector<const float*>;
/// The same for a kernel that writes one row from `inputs` rows of noise in low..high, at every awkward width.
void check_row_twin(int inputs, float low, float high,
                    const std::function<void(const Rows& in, float* out, int count)>& kernel,
                    const std::function<double(const std::vector<double>& in)>& twin, float tolerance = 1e-5f);

inline double sat(double value) { return std::clamp(value, 0.0, 1.0); }

}  // namespace limn::test
