#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/filter/nearest.h"

/// The arithmetic of places in a frame.
namespace limn::kernels {

struct Pixel {
  int x = 0, y = 0;

  bool operator==(const Pixel&) const = default;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double length(Point a) { return std::sqrt(dot(a, a)); }
/// Zero stays zero.
inline Point unit(Point a) { return a * (1 / std::max(length(a), 1e-12)); }
/// A quarter turn, clockwise on screen.
inline Point across(Point a) { return {-a.y, a.x}; }
/// Clamps to 0 and 1. It goes through a vector, because compilers give std::clamp branches, which lines mispredict.
inline double saturated(double value) {
  using Pair = double __attribute__((vector_size(16)));
  const Pair pair{value, value}, zero{}, one{1, 1}, positive = pair > zero ? pair : zero;
  return (positive < one ? positive : one)[0];
}
inline Point closest_on_segment(Point at, Point from, Point to) {
  const Point way = to - from;
  return from + way * saturated(dot(at - from, way) / std::max(dot(way, way), 1e-12));
}
inline Point centre_of(Pixel pixel) { return {1.0 * pixel.x, 1.0 * pixel.y}; }
inline Pixel clamped(Pixel pixel, const Box& box) { return {box.clamp_x(pixel.x), box.clamp_y(pixel.y)}; }
/// The pixel of the box that is closest to the point.
inline Pixel pixel_at(Point at, const Box& box) {
  return {box.x0 + static_cast<int>(std::clamp(at.x - box.x0 + 0.5, 0.0, box.width() - 0.5)),
          box.y0 + static_cast<int>(std::clamp(at.y - box.y0 + 0.5, 0.0, box.height() - 0.5))};
}

/// Interpolates between the four values(x, y) around the point.
auto bilinear(Point at, auto values) {
  const auto floor = [](double value) { return static_cast<int>(value) - (value < static_cast<int>(value) ? 1 : 0); };
  const int x = floor(at.x), y = floor(at.y);
  const auto u = static_cast<float>(at.x - x), v = static_cast<float>(at.y - y);
  const auto row = [&](int dy) { return values(x, y + dy) * (1 - u) + values(x + 1, y + dy) * u; };
  return row(0) * (1 - v) + row(1) * v;
}
/// Clamped at the borders.
[[gnu::flatten]] inline float value_between(const Plane& plane, Point at) {
  return bilinear(at, [&](int x, int y) { return plane.clamped(x, y); });
}

/// A threshold without a jump, which would pop from one frame to the next: 0 up to `from`, and 1 from `to` on.
struct Smoothstep {
  double from, to;

  float operator()(double value) const {
    const double t = saturated((value - from) * (1 / (to - from)));
    return static_cast<float>(t * t * (3 - 2 * t));
  }
};

}  // namespace limn::kernels
