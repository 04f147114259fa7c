#pragma once

#include "kernels/lines/trace.h"

/// From the points that detectors find to whole lines.
namespace limn::kernels {

/// Follows boundaries through the squares between four pixel centres, from junction to junction. The crossings are in
/// order of row, then `down`, then column.
Traces follow_crossings(const std::vector<Crossing>& crossings);

/// A point in the middle of a line.
struct RidgePoint {
  TracePoint point;
  Point direction;  ///< Of length 1, either way along the line.
};

/// Chains points, of one wire if they are a wire's, that lie within `reach` pixels, and are each other's best
/// continuation.
Traces follow_ridges(const std::vector<RidgePoint>& ridge, const Box& box, double reach = 2);

/// In pixels. A line near its threshold drops out for a few; longer gaps would close by chance, and flicker.
inline constexpr double longest_gap = 2.5;

/// Joins the ends that continue each other best, through junctions and over gaps of up to `widest` pixels. With
/// `bridges`, long lines that point at each other cross wider ones.
Traces join_ends(Traces traces, double widest, const Box& box, bool bridges = false);

}  // namespace limn::kernels
