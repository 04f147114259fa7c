#pragma once

#include "kernels/lines/stroke.h"

/// From the points that detectors find to whole lines.
namespace limn::kernels {

/// In pixels. A line near its threshold drops out for a few; longer gaps would close by chance, and flicker.
inline constexpr double longest_gap = 2.5;

/// Follows boundaries through the squares between four pixel centres, and on through junctions and over gaps. The
/// crossings lie in the box, in order of row, then `down`, then column.
Strokes link_crossings(const std::vector<Crossing>& crossings, const Box& box, double widest_gap);

/// A point in the middle of a line.
struct RidgePoint {
  Point at;
  Point direction;  ///< Of length 1, either way along the line.
  float tolerance, strength = 1, evidence = 1;
  /// Of a wire: its ID, and a pixel that it passes through.
  std::uint32_t wire = 0;
  Pixel pixel{};
  float half_thickness = 0;
};

/// Chains points, of one wire if they are a wire's, that lie within `reach` pixels, and are each other's best
/// continuation. The chains then go on over gaps.
Strokes link_ridge(const std::vector<RidgePoint>& ridge, const Box& box, double widest_gap, double reach = 2);

}  // namespace limn::kernels
