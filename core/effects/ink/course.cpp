#include "core/effects/ink/course.h"

#include <cmath>
#include <limits>

namespace limn::ink {
namespace {

/// Over fewer pixels to each side, what is left of the stair steps would show in a line's weight.
constexpr double direction_reach = 3;
/// Which side of a line is in front is judged over this many pixels to each side.
constexpr double side_reach = 8;
/// Bounds the work on a stroke whose points all but coincide.
constexpr double least_spacing = 0.1;

}  // namespace

Course::Course(const kernels::Stroke& stroke, double aspect)
    : stroke_(stroke), aspect_(aspect), travelled_(stroke.points.size()) {
  for (int i = 0; i < size(); ++i) {
    travelled_[i] = length_;
    length_ += kernels::length(between(i, step(i, 1)));
  }
  direction_reach_ = std::min(points_in(direction_reach), std::max(size() / 4, 1));
}

kernels::Point Course::between(int from, int to) const {
  const kernels::Point &a = stroke_.points[from].at, &b = stroke_.points[to].at;
  return {(b.x - a.x) * aspect_, b.y - a.y};
}

double Course::to_free_end(int i) const {
  constexpr double never = std::numeric_limits<double>::infinity();
  return std::min(stroke_.first_is_free ? travelled_[i] : never,
                  stroke_.last_is_free ? length_ - travelled_[i] : never);
}

int Course::points_in(double pixels) const {
  const double spacing = std::max(length_ / (stroke_.closed ? size() : size() - 1), least_spacing);
  return std::clamp(static_cast<int>(std::lround(pixels / spacing)), 1, std::max(size() / 2, 1));
}

kernels::Point Course::direction(int i) const {
  const kernels::Point chord = between(step(i, -direction_reach_), step(i, direction_reach_));
  const double length = kernels::length(chord);
  return length > 0 ? kernels::Point{chord.x / length, chord.y / length} : kernels::Point{1, 0};
}

std::vector<kernels::Point> Course::outwards() const {
  std::vector<kernels::Point> normals(size());
  std::vector<int> sides(size());
  for (int i = 0; i < size(); ++i) {
    const kernels::Point along = direction(i), normal{-along.y, along.x};
    const kernels::Pixel front = stroke_.points[i].front, behind = stroke_.points[i].behind;
    const double across = normal.x * (behind.x - front.x) * aspect_ + normal.y * (behind.y - front.y);
    normals[i] = normal;
    sides[i] = static_cast<int>(across > 0) - static_cast<int>(across < 0);
  }
  const int reach = points_in(side_reach);
  for (int i = 0; i < size(); ++i) {
    const double side = mean(i, reach, [&](int j) { return sides[j]; });
    normals[i] = {normals[i].x * side, normals[i].y * side};
  }
  return normals;
}

}  // namespace limn::ink
