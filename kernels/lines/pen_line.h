#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/filter/nearest.h"

namespace limn::kernels {

/// Sizes are in pixel heights.
struct PenPoint {
  Point at{};
  float radius = 0;
  float softness = 0;  ///< The sigma of a blur across the line.
  std::array<float, 3> color{};
  float opacity = 1;
};

/// A stroke as it is to be drawn: at least two points, with round ends and joints. A loop repeats its first point.
struct PenLine {
  std::vector<PenPoint> points;
};

/// Some of the points, with the first and the last, such that the line's edges move by about `tolerance` pixels at
/// most. A soft line may move further, as that does not show. No piece spans more than `longest` of the old ones.
std::vector<PenPoint> simplified(std::span<const PenPoint> points, double tolerance, int longest);

}  // namespace limn::kernels
