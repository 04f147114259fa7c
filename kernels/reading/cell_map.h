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
        used_(frame),
        size_(size),
        cells_({0, 0, (frame.width() + size - 1) / size, (frame.height() + size - 1) / size}, 0.0f) {}

  bool empty() const { return cells_.empty(); }
  Plane& cells() { return cells_; }
  const Plane& cells() const { return cells_; }

  /// Interpolated between the cells.
  float at(Point point) const {
    if (empty()) return 0;
    const Pixel pixel = pixel_at(point, frame_);
    return used_.contains(pixel.x, pixel.y) ? value_between(cells_, in_cells(point)) : 0;
  }
  /// The cell that holds the point.
  float& cell(Point point) {
    const Pixel cell = pixel_at(in_cells(point), cells_.box());
    return *cells_.at(cell.x, cell.y);
  }
  /// Under a Gaussian of `sigma` pixels.
  CellMap blurred(double sigma) const {
    const Taps taps = gaussian_taps(sigma / size_);
    CellMap soft;
    soft.used_ = soft.frame_ = frame_;
    soft.size_ = size_;
    soft.cells_ = convolve(cells_.view(), taps, taps);
    return soft;
  }

  /// For a map that is finished: the same, but quicker to read far from its values, and empty if all are 0.
  CellMap trimmed() && {
    const Box cells = nonzero_bounds(cells_);
    used_ = Box{frame_.x0 + cells.x0 * size_, frame_.y0 + cells.y0 * size_, frame_.x0 + cells.x1 * size_,
                frame_.y0 + cells.y1 * size_}
                .grown(size_);
    return cells.empty() ? CellMap() : std::move(*this);
  }

 private:
  Point in_cells(Point at) const {
    return Point{at.x - frame_.x0 + 0.5, at.y - frame_.y0 + 0.5} * (1.0 / size_) - Point{0.5, 0.5};
  }

  Box frame_;
  Box used_;  ///< It is 0 outside this.
  int size_ = 1;
  Plane cells_;
};

}  // namespace limn::kernels
