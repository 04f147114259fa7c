// In anti-aliased coverage a wire is a ridge: a slice across it rises and falls within three pixels, its sum is the
// wire's thickness, and its centroid is the wire's place. In an index pass it is a row of dots, each too small to hold
// a 2x2 block. Either kind of point is then linked as the points of any ridge are.
#include "kernels/lines/wires.h"

#include <optional>

#include "kernels/image/parallel.h"
#include "kernels/lines/linking.h"

namespace limn::kernels {
namespace {

/// Of a pixel: the least that a wire covers.
constexpr float faintest_wire = 0.08f;

/// A slice through a thin object along one axis.
struct Slice {
  Point centre;
  float thickness;
};

[[gnu::flatten]] std::optional<Slice> slice(const Coverage& objects, std::uint32_t id, const Crossing& axis) {
  constexpr float thickest = 1.5f;
  const auto at = [&](int steps) { return objects.of(id, axis.pixel(steps)); };
  const float middle = at(0);
  if (middle < faintest_wire) return std::nullopt;
  const float before = at(-1);
  const float after = at(1), thickness = before + middle + after;
  // One branch, as each test alone would be mispredicted.
  if (int{middle <= before} + int{middle < after} + int{thickness > thickest} > 0) return std::nullopt;
  if (std::max(at(-2), at(2)) > middle / 4) return std::nullopt;
  if (objects.label(axis.pixel(-2)) == id || objects.label(axis.pixel(2)) == id) return std::nullopt;
  return Slice{Crossing{axis.first, axis.down, (after - before) / thickness}.point(), thickness};
}

/// The way from a slice to those of the same wire in the next rows or columns, if there are any.
std::optional<Point> way_of_wire(const Coverage& objects, std::uint32_t id, const Crossing& axis, Point centre) {
  Point way{0, 0};
  for (const int ahead : {-1, 1}) {
    const Crossing next{Crossing{axis.first, !axis.down}.pixel(ahead), axis.down};
    for (const int aside : {0, -1, 1}) {
      const std::optional<Slice> there = slice(objects, id, {next.pixel(aside), axis.down});
      if (!there) continue;
      way = way + (there->centre - centre) * ahead;
      break;
    }
  }
  return length(way) > 0 ? std::optional(unit(way)) : std::nullopt;
}

RidgePoint wire_point(std::uint32_t id, Pixel pixel, Point at, Point direction, float half_thickness, float tolerance) {
  return {at, direction, tolerance, 1, 1, id, pixel, half_thickness};
}

void add_slices(const Coverage& objects, std::uint32_t id, Pixel pixel, std::vector<RidgePoint>& found) {
  constexpr float tolerance = 0.1f;
  for (const bool down : {false, true}) {
    const Crossing axis{pixel, down};
    const std::optional<Slice> here = slice(objects, id, axis);
    const std::optional<Point> way = here ? way_of_wire(objects, id, axis, here->centre) : std::nullopt;
    if (!here || !way) continue;
    // A slice through a slanting line is longer than the line is thick.
    const auto thickness = static_cast<float>(here->thickness * std::abs(down ? way->x : way->y));
    found.push_back(wire_point(id, pixel, here->centre, *way, thickness / 2, tolerance));
  }
}

std::vector<RidgePoint> anti_aliased_wires(const Coverage& objects) {
  const Box& box = objects.box();
  return collect_rows<RidgePoint>(box, [&](int y, auto& found) {
    objects.for_each_run(box.x0, box.x1, y, [&](int x0, int x1, Coverage::Shares shares) {
      for (const Coverage::Share& share : shares) {
        for (int x = x0; x < x1 && share.amount < 1 && share.amount >= faintest_wire; ++x)
          add_slices(objects, share.id, {x, y}, found);
      }
    });
  });
}

/// Whether no 2x2 block of the pixel's object includes it.
bool is_sliver(const Coverage& objects, int x, int y) {
  const auto same = [&, own = objects.label({x, y})](int dx, int dy) { return objects.label({x + dx, y + dy}) == own; };
  for (const int dy : {-1, 1}) {
    if (same(0, dy) && ((same(-1, 0) && same(-1, dy)) || (same(1, 0) && same(1, dy)))) return false;
  }
  return true;
}

/// One sample a pixel hits a thin wire only now and then, with gaps of up to this many pixels.
constexpr int longest_dot_gap = 4;

std::optional<Point> way_to_closest_sliver(const Coverage& objects, int x, int y) {
  const Box around = intersect(Box{x, y, x + 1, y + 1}.grown(longest_dot_gap), objects.box());
  std::optional<Point> closest;
  for (int v = around.y0; v < around.y1; ++v) {
    for (int u = around.x0; u < around.x1; ++u) {
      const Point way = centre_of({u - x, v - y});
      if ((u == x && v == y) || (closest && dot(way, way) >= dot(*closest, *closest))) continue;
      if (objects.label({u, v}) == objects.label({x, y}) && is_sliver(objects, u, v)) closest = way;
    }
  }
  return closest;
}

std::vector<RidgePoint> dotted_wires(const Coverage& objects) {
  constexpr float half_thickness = 0.3f;
  const Box inner = objects.box().grown(-1);
  return collect_rows<RidgePoint>(inner, [&](int y, auto& found) {
    thread_local std::vector<int> beside_border;  // A sliver has another object above it, or on one side.
    beside_border.clear();
    objects.for_each_border(y - 1, true, [&](int x) { beside_border.push_back(x); });
    objects.for_each_border(y, false, [&](int x) { beside_border.insert(beside_border.end(), {x, x + 1}); });
    std::ranges::sort(beside_border);
    beside_border.erase(std::unique(beside_border.begin(), beside_border.end()), beside_border.end());
    for (const int x : beside_border) {
      if (!inner.contains(x, y) || objects.label({x, y}) == 0 || !is_sliver(objects, x, y)) continue;
      if (const std::optional<Point> way = way_to_closest_sliver(objects, x, y))
        found.push_back(
            wire_point(objects.label({x, y}), {x, y}, centre_of({x, y}), unit(*way), half_thickness, unplaced.x));
    }
  });
}

}  // namespace

Strokes trace_wires(const Coverage& objects) {
  constexpr Smoothstep long_enough{2, 6};  // Pixels. The tip of any wedge is a wire for a pixel or two.
  const Box& box = objects.box();
  Strokes strokes = objects.is_anti_aliased()
                        ? link_ridge(anti_aliased_wires(objects), box, longest_dot_gap)
                        : link_ridge(dotted_wires(objects), box, longest_dot_gap, 1.5 * longest_dot_gap);
  for_each_stroke(strokes, [&](Stroke& stroke) {
    const float strength = long_enough(stroke.extent());
    stroke.average(&StrokePoint::half_thickness, 2);
    for (StrokePoint& point : stroke.points) point.strength = strength;
  });
  std::erase_if(strokes, [](const Stroke& stroke) { return stroke.points[0].strength == 0; });
  return strokes;
}

}  // namespace limn::kernels
