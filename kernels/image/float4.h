#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

/// Four lanes, which every CPU has: for work that comes in fours, where Highway's rows do not fit.
namespace limn::kernels {

using Float4 = float __attribute__((vector_size(16)));
/// Also what a comparison gives: -1 in the lanes where it holds.
using Int4 = std::int32_t __attribute__((vector_size(16)));

inline Float4 all_lanes(float value) { return Float4{value, value, value, value}; }
inline Float4 four_from(const float* values) {
  Float4 four;
  std::memcpy(&four, values, sizeof four);
  return four;
}
/// As std::fill_n, which the compiler does a float at a time.
inline void fill_floats(float* out, std::ptrdiff_t count, float value) {
  const Float4 four = all_lanes(value);
  std::ptrdiff_t i = 0;
  for (; i + 4 <= count; i += 4) std::memcpy(out + i, &four, sizeof four);
  for (; i < count; ++i) out[i] = value;
}
inline bool any(Int4 holds) { return (holds[0] | holds[1] | holds[2] | holds[3]) != 0; }
inline Float4 lesser(Float4 a, Float4 b) { return a < b ? a : b; }
inline Float4 greater(Float4 a, Float4 b) { return a > b ? a : b; }
inline Float4 magnitude(Float4 a) { return greater(a, -a); }

/// The least of a Float4's or an Int4's lanes, in all of them.
auto least_lane(auto four) {
  const auto halves = __builtin_shufflevector(four, four, 2, 3, 0, 1);
  four = halves < four ? halves : four;
  const auto pairs = __builtin_shufflevector(four, four, 1, 0, 3, 2);
  return pairs < four ? pairs : four;
}

}  // namespace limn::kernels
