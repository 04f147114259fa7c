// The rim is drawn as lines: along the shape's contour, and along the near side of each step in depth within it. With a
// light, a step's line is as wide as the step faces the light, and the contour's is the shape less a shifted copy.
#include "kernels/lines/cel_rim.h"

#include "kernels/filter/resample.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/lines/borders.h"
#include "kernels/lines/line_raster.h"
#include "kernels/lines/sides.h"
#include "kernels/lines/steps.h"

namespace limn::kernels {
namespace {

/// In points of a step. It spans the stairs of an edge that is a few degrees off the light.
constexpr int smoothing = 6;

Plane drawn(std::vector<PenLine> lines, const CelRim& rim, const Box& region) {
  const LineRaster raster(std::move(lines), region, rim.aspect);
  Plane lit(region, 0.0f);
  const Box& box = raster.box();
  for_each_strip(box, [&](int y0, int y1) {
    raster.draw(y0, y1, [&](int y, const float* alpha, auto&) { std::copy_n(alpha, box.width(), lit.at(box.x0, y)); });
  });
  return lit;
}

/// pen(stroke, i) gives each point.
std::vector<PenLine> lines_of(const Strokes& strokes, auto pen) {
  std::vector<PenLine> lines;
  for (const Stroke& stroke : strokes) {
    PenLine& line = lines.emplace_back();
    for (int i = 0; i < stroke.size() + (stroke.closed || stroke.size() == 1 ? 1 : 0); ++i)
      line.points.push_back(pen(stroke, stroke.index(i)));
  }
  return lines;
}

/// Half of each line falls outside the shape, where there is nothing to light.
Plane along_contour(const CelRim& rim, const Box& region) {
  const Box box = intersect(rim.shape.box.grown(2), rim.shape.limits);
  const auto pen = [&](const Stroke& stroke, int i) { return PenPoint{stroke[i].at, static_cast<float>(rim.width)}; };
  return drawn(lines_of(trace_shapes({std::make_shared<Coverage>(rim.shape, box)}), pen), rim, region);
}

Plane off_the_shape(const CelRim& rim, const Point& reach, const Box& region) {
  Plane lit = resample(rim.shape, Filter::bilinear, Mapping().shifted(reach.x, reach.y), region);
  for_each_row(region, [&](int y) { scale_and_offset(lit.row(y), -1, 1, lit.row(y), region.width()); });
  return lit;
}

/// Takes out the stair steps, alike in both directions, so that a mirrored scene gets the mirrored rim.
void smooth_evenly(Stroke& stroke) {
  std::vector<Point> places(stroke.size());
  for (int round = 0; round < smoothing; ++round) {
    for (int i = 0; i < stroke.size(); ++i)
      places[i] = (stroke[i - 1].at + stroke[i + 1].at) * 0.25 + stroke[i].at * 0.5;
    for (int i = 0; i < stroke.size(); ++i) stroke.points[i].at = places[i];
  }
}

/// A part must stand an occluding step clear of another to have an edge over it; less is a seam or a wrinkle. The light
/// fades in from there to twice as much, so that it neither pops in motion nor breaks into dashes.
Plane along_steps(const CelRim& rim, const Box& region) {
  const Box box = intersect(rim.visible.box, rim.depth->z.box());
  const auto cut = [&](const Plane& plane) { return plane.empty() ? Plane() : Plane(box, plane.view()); };
  // It has no `speckled`, so that no step counts within the uncertainty: a rim is not one of many votes.
  const Depth depth{cut(rim.depth->z), rim.depth->yardstick, cut(rim.depth->uncertainty)};
  Strokes strokes = trace_steps(Relief(depth, {}), occluding_step);
  for_each_stroke(strokes, smooth_evenly);
  order_sides(strokes, nullptr, &depth, box);
  for_each_stroke(strokes, [&](Stroke& stroke) {
    const auto is_solid = [&](Pixel pixel) { return rim.visible.value(pixel.x, pixel.y) >= solid_coverage; };
    for (StrokePoint& point : stroke.points)
      point.strength = is_solid(point.front) && is_solid(point.behind)
                           ? std::clamp(std::min(point.evidence, point.lead) - 1, 0.0f, 1.0f)
                           : 0;
    stroke.average(&StrokePoint::strength, 2);
  });
  const auto pen = [&](const Stroke& stroke, int i) {
    const Point outward = stroke.outward(i, smoothing, rim.aspect);
    const double facing = rim.toward_light ? dot(outward, {(*rim.toward_light)[0], -(*rim.toward_light)[1]}) : 1;
    const double radius = stroke[i].strength > 0 ? std::max(facing, 0.0) * rim.width / 2 : 0;
    return PenPoint{stroke[i].at - Point{outward.x / rim.aspect, outward.y} * radius,
                    static_cast<float>(radius),
                    0,
                    {},
                    stroke[i].strength};
  };
  return drawn(lines_of(strokes, pen), rim, region);
}

}  // namespace

Plane cel_rim(const CelRim& rim, const Box& region) {
  assert(rim.width >= 0 && rim.aspect > 0 && !region.empty());
  if (rim.width == 0) return {region, 0.0f};
  const std::array<double, 2> light = rim.toward_light.value_or(std::array<double, 2>{});
  const Point reach{light[0] * rim.width / rim.aspect, -light[1] * rim.width};
  Plane lit = rim.toward_light ? off_the_shape(rim, reach, region) : along_contour(rim, region);
  if (rim.depth == nullptr) return lit;
  const Plane stepped = along_steps(rim, region);
  for_each_row(region, [&](int y) {
    add_scaled(lit.row(y), stepped.row(y), 1, lit.row(y),
               region.width());  // Where they meet, each has part of a pixel.
    saturate_row(lit.row(y), lit.row(y), region.width());
  });
  return lit;
}

}  // namespace limn::kernels
