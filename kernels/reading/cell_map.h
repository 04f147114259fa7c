#pragma once

#include "kernels/filter/convolve.h"
#include "kernels/reading/geometry.h"

namespace limn::kernels {

/// A quantity that changes slowly over a frame, kept as one value for each square of pixels. A map that was never
/// given a frame is 0 everywhere.
class CellMap {
 public:
  CellMap() = default;
  /// Zeros, in cells `size` pixels wide.
  CellMap(const Box& frame, int size)
      : frame_(frame),
        size_(size),
        cells_({0, 0, (frame.width() + size - 1) / size, (frame.height() + size - 1) / size}, 0.0f) {}

  bool empty() const { return cells_.empty(); }
  Plane& cells() { return cells_; }
  const Plane& cells() const { return cells_; }

  /// Interpolated between the cells.
  float at(Point point) const { return empty() ? 0 : value_between(cells_, in_cells(point)); }
  /// The cell that holds the point.
  float& cell(Point point) {
    const Pixel cell = pixel_at(in_cells(point), cells_.box());
    return *cells_.at(cell.x, cell.y);
  }
  /// Under a Gaussian of `sigma` pixels.
  CellMap blurred(double sigma) const {
    const Taps taps = gaussian_taps(sigma / size_);
    CellMap soft;
    soft.frame_ = frame_;
    soft.size_ = size_;
    soft.cells_ = convolve(cells_.view(), taps, taps);
    return soft;
  }

 private:
  Point in_cells(Point at) const {
    return Point{at.x - frame_.x0 + 0.5, at.y - frame_.y0 + 0.5} * (1.0 / size_) - Point{0.5, 0.5};
  }

  Box frame_;
  int size_ = 1;
  Plane cells_;
};

}  // namespace limn::kernels
