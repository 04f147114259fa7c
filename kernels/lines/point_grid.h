#pragma once

#include "kernels/lines/trace.h"

namespace limn::kernels {

/// Finds the points near a place, at a cost that does not depend on how many others there are. They are numbered from
/// 0 as they are added.
class PointGrid {
 public:
  /// Points outside the box are found too, only more slowly.
  explicit PointGrid(const Box& box)
      : box_(box), columns_(box.width() / cell + 1), latest_(columns_ * (box.height() / cell + 1), none) {}

  void add(Point at) {
    int& latest = latest_[row_of(at.y) * columns_ + column_of(at.x)];
    entries_.push_back({static_cast<float>(at.x - box_.x0), static_cast<float>(at.y - box_.y0), latest});
    latest = static_cast<int>(entries_.size()) - 1;
  }

  /// Calls visit(number, squared distance).
  void for_each_within(double radius, Point at, auto visit) const {
    const auto x = static_cast<float>(at.x - box_.x0), y = static_cast<float>(at.y - box_.y0);
    const auto limit = static_cast<float>(radius * radius);
    const int first_column = column_of(at.x - radius), last_column = column_of(at.x + radius);
    for (int row = row_of(at.y - radius), last_row = row_of(at.y + radius); row <= last_row; ++row) {
      for (int column = first_column; column <= last_column; ++column) {
        for (int i = latest_[row * columns_ + column]; i != none; i = entries_[i].earlier) {
          const float dx = entries_[i].x - x, dy = entries_[i].y - y, squared = dx * dx + dy * dy;
          if (squared <= limit) visit(i, squared);
        }
      }
    }
  }

  /// The number of the closest point within the radius, or none.
  int nearest(Point at, double radius) const {
    std::pair<float, int> best{INFINITY, none};
    for_each_within(radius, at, [&](int number, float squared) { best = std::min(best, {squared, number}); });
    return best.second;
  }

  static constexpr int none = -1;

 private:
  static constexpr int cell = 4;
  struct Entry {
    float x, y;
    int earlier;  ///< In the same cell.
  };

  int column_of(double x) const { return std::clamp(static_cast<int>(x - box_.x0), 0, box_.width()) / cell; }
  int row_of(double y) const { return std::clamp(static_cast<int>(y - box_.y0), 0, box_.height()) / cell; }

  Box box_;
  int columns_;
  std::vector<int> latest_;
  std::vector<Entry> entries_;
};

}  // namespace limn::kernels
