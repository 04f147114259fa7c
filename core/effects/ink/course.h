#pragma once

#include "kernels/lines/stroke.h"

namespace limn::ink {

/// Where a stroke runs on screen, in pixel heights with y down.
class Course {
 public:
  Course(const kernels::Stroke& stroke, double aspect);

  int size() const { return stroke_.size(); }
  double length() const { return length_; }
  /// Along the line from its first point to point i.
  double travelled(int i) const { return travelled_[i]; }
  /// Along the line from point i to the nearest free end; infinite if it has none.
  double to_free_end(int i) const;
  /// The point that many on from i: round a loop, or as far as an end.
  int step(int i, int by) const { return stroke_.index(i + by); }
  /// Of length 1, taken over a few pixels.
  kernels::Point direction(int i) const;
  /// For each point, at right angles to the line and from its front side to the other. Of length 1, or less where it is
  /// in doubt which side is in front.
  std::vector<kernels::Point> outwards() const;
  /// How many points lie within that many pixels to one side.
  int points_in(double pixels) const;
  /// The mean of value(j) over the points within `reach` of i.
  double mean(int i, int reach, auto&& value) const {
    double sum = 0;
    if (i >= reach && i + reach < size()) {
      for (int j = i - reach; j <= i + reach; ++j) sum += value(j);
    } else {
      for (int by = -reach; by <= reach; ++by) sum += value(step(i, by));
    }
    return sum / (2 * reach + 1);
  }

 private:
  kernels::Point between(int from, int to) const;

  const kernels::Stroke& stroke_;
  double aspect_, length_ = 0;
  int direction_reach_;
  std::vector<double> travelled_;
};

}  // namespace limn::ink
