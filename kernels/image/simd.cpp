#include "kernels/image/simd.h"

#include <hwy/targets.h>

namespace limn::kernels {
namespace {

struct SimdLevel {
  std::string_view name;
  std::int64_t targets;  ///< Highway's bits. Better targets have lower ones.
};

constexpr SimdLevel all_simd_levels[] = {{"scalar", HWY_SCALAR | HWY_EMU128},
                                         {"sse4", HWY_SSE4},
                                         {"avx2", HWY_AVX2},
                                         {"avx512", HWY_AVX3},
                                         {"neon", LIMN_NEON_TARGET}};

}  // namespace

std::vector<std::string_view> simd_levels() {
  std::vector<std::string_view> names;
  for (const auto& [name, targets] : all_simd_levels) {
    if ((targets & HWY_TARGETS) != 0) names.push_back(name);
  }
  return names;
}

bool cap_simd(std::string_view level) {
  for (const auto& [name, targets] : all_simd_levels) {
    const std::int64_t built = targets & HWY_TARGETS;
    if (name != level || built == 0) continue;
    hwy::DisableTargets((built & -built) - 1);
    return true;
  }
  return false;
}

}  // namespace limn::kernels
