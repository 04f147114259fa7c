#pragma once

#include "kernels/image/float4.h"
#include "kernels/lines/stroke.h"

namespace limn::kernels {

/// Finds the points near a place, at a cost that does not depend on how many others there are. They are numbered from
/// 0 as they are added.
class PointGrid {
 public:
  static constexpr int none = -1;

  /// Points outside the box are found too, only more slowly.
  explicit PointGrid(const Box& box)
      : box_(box), columns_(box.width() / cell + 1), latest_(columns_ * (box.height() / cell + 1), none) {}

  int size() const { return size_; }

  void add(Point at) {
    int& latest = latest_[row_of(at.y) * columns_ + column_of(at.x)];
    if (latest == none || quads_[latest].count == 4)
      quads_.push_back({.earlier = std::exchange(latest, static_cast<int>(quads_.size()))});
    Quad& quad = quads_[latest];
    quad.x[quad.count] = static_cast<float>(at.x - box_.x0);
    quad.y[quad.count] = static_cast<float>(at.y - box_.y0);
    quad.numbers[quad.count++] = quad.newest = size_++;
  }

  /// Calls visit(number, squared distance).
  void for_each_within(double radius, Point at, auto visit) const {
    const auto limit = static_cast<float>(radius * radius);
    for_each_quad(radius, at, 0, [&](const Quad& quad, Float4 squared) {
      std::array<int, 4> lanes{};
      int count = 0;
      for (int i = 3; i >= 0; --i) {
        lanes[count] = i;
        count += squared[i] <= limit ? 1 : 0;
      }
      for (int i = 0; i < count; ++i) visit(quad.numbers[lanes[i]], squared[lanes[i]]);
    });
  }

  struct Nearest {
    int number = none;
    float squared = INFINITY;  ///< Its distance.
  };

  /// The closest point within the radius, among those numbered `first` or more. Of two as close, the earlier.
  Nearest nearest(Point at, double radius, int first = 0) const {
    Float4 least = all_lanes(INFINITY);
    Int4 numbers = Int4{} + none;
    for_each_quad(radius, at, first, [&](const Quad& quad, Float4 squared) {
      const Int4 is_better =
          ((squared < least) | ((squared == least) & (quad.numbers < numbers))) & (quad.numbers >= first);
      least = is_better ? squared : least;
      numbers = is_better ? quad.numbers : numbers;
    });
    const Float4 best = least_lane(least);
    if (best[0] > static_cast<float>(radius * radius)) return {};
    return {least_lane(least == best ? numbers : Int4{} + size_)[0], best[0]};
  }

 private:
  static constexpr int cell = 4;
  /// Up to four points of one cell. The lanes that are left are infinitely far.
  struct alignas(64) Quad {
    Float4 x = all_lanes(INFINITY), y{};
    Int4 numbers = Int4{} + none;
    int count = 0, newest = none;
    int earlier;  ///< In the same cell.
  };

  /// Calls visit(quad, squared distances) for those that may have a point within the radius, from number `first` on.
  void for_each_quad(double radius, Point at, int first, auto visit) const {
    const auto x = static_cast<float>(at.x - box_.x0), y = static_cast<float>(at.y - box_.y0);
    const int first_column = column_of(at.x - radius), last_column = column_of(at.x + radius);
    for (int row = row_of(at.y - radius), last_row = row_of(at.y + radius); row <= last_row; ++row) {
      for (int column = first_column; column <= last_column; ++column) {
        for (int i = latest_[row * columns_ + column]; i != none && quads_[i].newest >= first; i = quads_[i].earlier) {
          const Float4 dx = quads_[i].x - x, dy = quads_[i].y - y;
          visit(quads_[i], dx * dx + dy * dy);
        }
      }
    }
  }

  int column_of(double x) const { return std::clamp(static_cast<int>(x - box_.x0), 0, box_.width()) / cell; }
  int row_of(double y) const { return std::clamp(static_cast<int>(y - box_.y0), 0, box_.height()) / cell; }

  Box box_;
  int columns_, size_ = 0;
  std::vector<int> latest_;
  std::vector<Quad> quads_;
};

}  // namespace limn::kernels
