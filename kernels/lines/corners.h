#pragma once

#include <span>
#include <vector>

#include "kernels/reading/geometry.h"

namespace limn::kernels {

/// Where two straight stretches of a line meet. Tracing rounds that off, over the points from `first` to `last`.
struct Corner {
  int first, index, last;  ///< On a loop, the outer two may lie past either end.
  Point apex;
  Point in, out;  ///< The line's direction before and after, of length 1.

  /// Of length 1, away from the line on the outside of the turn.
  Point outward() const { return unit(in - out); }
  /// How many times a line's radius its mitre's tip lies from the apex.
  double mitre() const { return 2 / std::max(length(in + out), 1e-6); }
};

/// A corner with a longer mitre stays round, as in SVG.
inline constexpr double mitre_limit = 4;

/// Of points that lie about a pixel apart, in their order. A curve has none, however tight.
std::vector<Corner> find_corners(std::span<const Point> points, bool closed);

}  // namespace limn::kernels
