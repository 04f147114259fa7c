// Where an object passes in front of itself, the hull of the nearer part shows over the farther.
#include <cmath>

#include "core/effects/outline/band.h"
#include "kernels/lines/find_strokes.h"

namespace limn::outline {
namespace {

using kernels::Stroke;
using kernels::StrokePoint;

/// A hull sinks into the surface behind as the gap closes. The line has its whole width from this many least steps.
constexpr float full_gap = 1.5f;
/// The gap is averaged over this many points each way, since the last pixel of a curved surface has an erratic depth.
constexpr int steadying = 3;

const StrokePoint& point_of(const Stroke& stroke, int index) {
  const auto count = static_cast<int>(stroke.points.size());
  return stroke.points[stroke.closed ? (index % count + count) % count : std::clamp(index, 0, count - 1)];
}

/// The step in depth, less what the steeper side's slope explains: a surface seen edge on has no gap.
float gap_at(const StrokePoint& point, const kernels::View& z) {
  const int dx = point.behind.x - point.front.x, dy = point.behind.y - point.front.y;
  const float front = z.value(point.front.x, point.front.y), behind = z.value(point.behind.x, point.behind.y);
  const float slope = std::max(front - z.value(point.front.x - dx, point.front.y - dy),
                               z.value(point.behind.x + dx, point.behind.y + dy) - behind);
  return behind - front - std::max(slope, 0.0f);
}

/// The share of the band's width that the line has at that point. It thins away under blur.
float weight_at(const Stroke& stroke, int index, const Depth& depth) {
  float sum = 0;
  for (int i = index - steadying; i <= index + steadying; ++i) {
    const StrokePoint& point = point_of(stroke, i);
    const float step = least_step(depth, point.depth, point.behind.x, point.behind.y);
    const float open = step > 0 ? std::clamp(gap_at(point, depth.z.view()) / (full_gap * step), 0.0f, 1.0f) : 0;
    sum += open * point.strength / (1 + point.softness * point.softness);
  }
  return sum / (2 * steadying + 1);
}

std::optional<ContourPoint> overlap_at(const Stroke& stroke, int index, const Depth& depth, double aspect) {
  const StrokePoint& point = stroke.points[index];
  const kernels::Point &before = point_of(stroke, index - 1).at, &after = point_of(stroke, index + 1).at;
  const double nx = before.y - after.y, ny = (after.x - before.x) * aspect;
  const double toward_front = nx * (point.front.x - point.behind.x) * aspect + ny * (point.front.y - point.behind.y);
  if (toward_front == 0) return std::nullopt;
  const double length = std::copysign(std::sqrt(nx * nx + ny * ny), toward_front);
  return ContourPoint{point.at,
                      static_cast<float>(nx / length),
                      static_cast<float>(ny / length),
                      point.behind.x,
                      point.behind.y,
                      weight_at(stroke, index, depth),
                      {point.front.x, point.front.y, point.depth}};
}

}  // namespace

std::vector<ContourPoint> find_overlaps(const Stage& stage) {
  const Depth& depth = *stage.scene.depth;
  kernels::LineEvidence evidence;
  evidence.depth = &depth;
  evidence.frame_height = stage.scene.display.height();
  std::vector<ContourPoint> overlaps;
  for (const Stroke& stroke : find_strokes(evidence, {{kernels::LineKind::depth}})) {
    for (int i = 0; i < std::ssize(stroke.points); ++i) {
      if (const auto overlap = overlap_at(stroke, i, depth, stage.aspect())) overlaps.push_back(*overlap);
    }
  }
  std::stable_sort(overlaps.begin(), overlaps.end(),
                   [](const ContourPoint& a, const ContourPoint& b) { return a.pixel_y < b.pixel_y; });
  return overlaps;
}

Band trace_inner_band(const Setting& setting, const Part& part, const RunMatte& shape,
                      std::span<const ContourPoint> overlaps) {
  Band band{nullptr, setting.stage.working(part.style.color), part.style.color.opacity};
  const Box box = part.matte->box().grown(kernels::Patch::radius);
  for (ContourPoint point : points_in_rows(overlaps, box.y0, box.y1)) {
    if (!box.contains(point.pixel_x, point.pixel_y) ||
        part.matte->value(point.anchor.x, point.anchor.y) < kernels::solid_coverage ||
        shape.value(point.pixel_x, point.pixel_y) < kernels::solid_coverage)
      continue;
    point.reach *= setting.width(part.style, point.anchor.z);
    band.points.push_back(point);
  }
  return band;
}

}  // namespace limn::outline
