#pragma once

#include "kernels/lines/point_grid.h"

namespace limn::kernels {

/// In pixels: how far from where its vectors lead a line is still the same one.
inline constexpr float same_place = 1;

/// Finds a frame's lines by place.
class LineIndex {
 public:
  struct Mark {
    Point at;
    float normal_x, normal_y, strength;

    Point normal() const { return {normal_x, normal_y}; }
  };

  LineIndex(const std::vector<Stroke>& strokes, const Box& frame);

  /// The strokes' numbers, from the top of the frame down. In that order, most of what one needs is still in the cache.
  std::span<const int> order() const { return order_; }
  /// One for each point of each stroke, and where a stroke's start.
  std::span<const Mark> marks() const { return marks_; }
  std::size_t first_of(int stroke) const { return firsts_[stroke]; }
  /// The number of the closest mark that is in the same place, or PointGrid::none.
  int closest(Point at) const { return grid_.nearest(at, same_place).number; }
  /// Given that, the closest that also runs the same way. Null if there is none.
  const Mark* match(Point at, Point normal, int best) const;

 private:
  PointGrid grid_;
  std::vector<Mark> marks_;
  std::vector<int> order_;
  std::vector<std::size_t> firsts_;
};

}  // namespace limn::kernels
