#pragma once

#include <array>

/// The two shader edge detectors, a row at a time.
namespace limn::kernels {

/// Luminance at nine taps: rows from the top, each from the left.
using NineTaps = std::array<std::array<const float*, 3>, 3>;

/// |gx| + |gy|, at most 1. `as_published` keeps the listing's misplaced tap and does not clamp.
void sobel_row(const NineTaps& taps, bool as_published, float* out, int count);

/// One corner of the Roberts cross. Rows that the test does not use may be null.
struct SurfaceRow {
  const float* depth = nullptr;
  std::array<const float*, 3> normal{};  ///< x, y and z; or packed u and v, then 1 where the normal is a miss.
};

struct SurfaceTest {
  enum class Normals { none, world, packed, packed_as_published };
  Normals normals = Normals::none;
  float normal_sensitivity = 1, depth_sensitivity = 1;
};

/// The two ends of one diagonal, and then of the other.
using CrossRows = std::array<SurfaceRow, 4>;

/// 1 where the ends of either diagonal differ in depth or normal, and 0 elsewhere.
void roberts_row(const CrossRows& corners, const SurfaceTest& test, float* edge, int count);

}  // namespace limn::kernels
