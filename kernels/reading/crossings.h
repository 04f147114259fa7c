#pragma once

#include "kernels/reading/coverage.h"

namespace limn::kernels {

/// How far from where it was measured a point may truly be, in pixels along each axis.
struct Tolerance {
  float x = 0, y = 0;
};

/// An edge that passes between a pixel and the next one to its right, or below it.
struct Crossing {
  Pixel first;
  bool down = false;
  float at = 0.5f;  ///< How far from the first pixel to the second.
  /// Until the edge is placed, it may be anywhere between the two.
  Tolerance tolerance = down ? Tolerance{0, 0.5f} : Tolerance{0.5f, 0};
  float evidence = 1;  ///< What a detector measured, as a multiple of its threshold.

  Pixel pixel(int steps) const { return {down ? first.x : first.x + steps, down ? first.y + steps : first.y}; }
  Point point() const { return {first.x + (down ? 0.0 : at), first.y + (down ? at : 0.0)}; }
};

/// The points of every shape's contour, as marching squares finds them: wherever the label changes, at the place where
/// the two objects' interpolated coverages are equal. They are in order of row, then `down`, then column.
std::vector<Crossing> find_crossings(const Coverage& objects);

}  // namespace limn::kernels
