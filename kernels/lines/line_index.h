#pragma once

#include "kernels/lines/stroke.h"

namespace limn::kernels {

/// In pixels: how far from where its vectors lead a line is still the same one.
inline constexpr float same_place = 1;

/// A short way in a frame, which floats hold finely enough.
struct Offset {
  float x, y;

  Offset() = default;
  Offset(Point way) : x(static_cast<float>(way.x)), y(static_cast<float>(way.y)) {}
  operator Point() const { return {x, y}; }
};

/// Finds a frame's lines by place.
class LineIndex {
 public:
  struct Mark {
    Point at;
    Offset normal;
    float strength, depth;
  };

  LineIndex(const Strokes& strokes, const Box& frame);

  /// The strokes' numbers, from the top of the frame down. In that order, most of what one needs is still in the cache.
  std::span<const int> order() const { return order_; }
  /// One for each point of each stroke.
  std::span<const Mark> marks() const { return marks_; }
  /// The number of a stroke's first mark.
  std::size_t first_of(int stroke) const { return firsts_[stroke]; }
  /// The numbers of all the marks that may be in the same place. Asking well ahead of match() lets the CPU fetch them.
  std::span<const int> near(Point at) const;
  /// Among those, the closest that is in the same place and runs the same way. Null if there is none.
  const Mark* match(std::span<const int> near, Point at, Offset normal) const;

 private:
  /// The frame has square cells, in rows. A place outside it belongs to the closest.
  Pixel cell_of(Point at) const;
  int number_of(Pixel cell) const { return cell.y * columns_ + cell.x; }
  void fill_cells();

  Box frame_;
  int columns_ = 0;
  /// For each cell, every mark that may be in the same place as a point of it, so that a search reads only one.
  std::vector<int> cell_starts_, cell_marks_;
  std::vector<Mark> marks_;
  std::vector<int> order_;
  std::vector<std::size_t> firsts_;
};

}  // namespace limn::kernels
