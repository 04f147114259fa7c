#pragma once

#include <string_view>
#include <vector>

namespace limn::kernels {

/// The instruction sets that this build has, from the plainest up.
std::vector<std::string_view> simd_levels();

/// Uses no instruction set above `level`. Returns false if it is not one of simd_levels().
bool cap_simd(std::string_view level);

}  // namespace limn::kernels
