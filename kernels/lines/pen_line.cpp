#include "kernels/lines/pen_line.h"

#include "kernels/reading/geometry.h"

namespace limn::kernels {
namespace {

/// Moving a blurred edge by this share of its sigma changes no pixel by more than 1%.
constexpr double unseen_share_of_blur = 0.025;
/// A change of colour counts as a move of this many pixels for each unit.
constexpr double pixels_per_color = 4;

/// How far the point is from what a straight piece draws in its place, beyond what its blur hides.
double departure(const PenPoint& point, const PenPoint& from, const PenPoint& to) {
  const Point way = to.at - from.at, offset = point.at - from.at;
  const double along = saturated(dot(offset, way) / std::max(dot(way, way), 1e-12));
  const auto off = [along](double value, double first, double last) {
    return std::abs(first + (last - first) * along - value);
  };
  double color = off(point.opacity, from.opacity, to.opacity);
  for (int c = 0; c < 3; ++c) color = std::max(color, off(point.color[c], from.color[c], to.color[c]));
  return length(offset - way * along) + off(point.radius, from.radius, to.radius) +
         off(point.softness, from.softness, to.softness) + pixels_per_color * color -
         unseen_share_of_blur * point.softness;
}

/// Douglas and Peucker's method. Adds those that it keeps of all but the first point.
void keep_needed(std::span<const PenPoint> points, double tolerance, std::vector<PenPoint>& kept) {
  std::size_t worst = 0;
  double most = tolerance;
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const double error = departure(points[i], points.front(), points.back());
    if (error <= most) continue;
    most = error;
    worst = i;
  }
  if (worst == 0) return kept.push_back(points.back());
  keep_needed(points.first(worst + 1), tolerance, kept);
  keep_needed(points.subspan(worst), tolerance, kept);
}

}  // namespace

std::vector<PenPoint> simplified(std::span<const PenPoint> points, double tolerance, int longest) {
  assert(points.size() >= 2 && longest >= 1);
  std::vector<PenPoint> kept{points.front()};
  for (std::size_t first = 0; first + 1 < points.size(); first += longest)
    keep_needed(points.subspan(first, std::min<std::size_t>(longest + 1, points.size() - first)), tolerance, kept);
  return kept;
}

}  // namespace limn::kernels
