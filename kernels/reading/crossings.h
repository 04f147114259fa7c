#pragma once

#include "kernels/image/parallel.h"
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

  // These multiply, as a branch on `down` would be mispredicted along a line.
  Pixel pixel(int steps) const { return {first.x + steps * (1 - int{down}), first.y + steps * int{down}}; }
  Point point() const { return centre_of(first) + centre_of({1 - int{down}, int{down}}) * at; }
};

/// What make(crossing) gives for each pair of neighbours whose labels differ, always in the same order.
template <class Item>
std::vector<Item> for_crossings(const Coverage& objects, auto make) {
  return collect_rows<Item>(objects.box(), [&](int y, auto& found) {
    for (const bool down : {false, true})
      objects.for_each_border(y, down, [&](int x) { found.push_back(make(Crossing{{x, y}, down})); });
  });
}

/// The points of every shape's contour, as marching squares finds them: wherever the label changes, at the place where
/// the two objects' interpolated coverages are equal. They are in order of row, then `down`, then column.
std::vector<Crossing> find_crossings(const Coverage& objects);

}  // namespace limn::kernels
