#include "kernels/reading/anchor.h"

#include "kernels/image/float4.h"

namespace limn::kernels {
namespace {

/// The place of the lower median. Of equal values the earlier ranks first. For so few, counting is quicker than
/// sorting.
int median_among(const float* values, int count) {
  int median = 0;
  for (int first = 0; first < count; first += 4) {
    const auto value = [&](int lane) { return values[std::min(first + lane, count - 1)]; };
    const Float4 four{value(0), value(1), value(2), value(3)};
    const Int4 places = Int4{0, 1, 2, 3} + first;
    Int4 ranks{};
    for (int i = 0; i < count; ++i) ranks -= (values[i] < four) | ((values[i] == four) & (i < places));
    const Int4 chosen = (ranks == (count - 1) / 2) & (places < count) & places;
    median += chosen[0] + chosen[1] + chosen[2] + chosen[3];
  }
  return median;
}

Anchor anchor_at(const Depth& depth, Pixel pixel) {
  pixel = clamped(pixel, depth.z.box());
  return {pixel.x, pixel.y, *depth.z.at(pixel.x, pixel.y)};
}

/// The best covered of the closest pixels stand for the object. If they are solid, their median depth does, so that a
/// stray sample counts for nothing. Of an object too thin or too sheer for that, the nearest to the eye does, as some
/// sample will have hit it.
[[gnu::flatten]] Anchor anchor_among(const Patch& coverage, const Depth& depth, Pixel pixel, bool is_sheer) {
  constexpr float well_covered = 0.8f;  // Of the best coverage.
  const Patch::Pixels solid = coverage.between(solid_coverage, INFINITY);
  Patch::Pixels chosen = is_sheer || (solid & Patch::closest) == 0 ? solid : solid & Patch::closest;
  if (solid == 0) chosen = coverage.between(well_covered * std::max(std::ranges::max(coverage.values), 0.0f), INFINITY);
  std::array<float, Patch::size> depths;
  int count = 0;
  Patch::for_each(chosen, [&](int dx, int dy) { depths[count++] = depth.z.clamped(pixel.x + dx, pixel.y + dy); });
  std::ptrdiff_t place = solid != 0 && !is_sheer
                             ? median_among(depths.data(), count)
                             : std::min_element(depths.begin(), depths.begin() + count) - depths.begin();
  for (; place > 0; --place) chosen &= chosen - 1;
  Patch::for_each(chosen & -chosen, [&](int dx, int dy) { pixel = {pixel.x + dx, pixel.y + dy}; });
  return anchor_at(depth, pixel);
}

/// Pixels from the anchor: the first sample is clear of the object's filtered edge, and the three span enough to show a
/// slope.
constexpr double clear_of_edge = 3, shortest_span = 4;
/// Three samples lie on one surface if they bend by less than these shares of their climb and of the depth's scale, so
/// that gently rolling ground counts.
constexpr double bend_of_climb = 0.1, bend_of_scale = 0.002;

/// Depth as a height that grows toward the eye, and is linear across the picture on any plane.
struct Heights {
  const View& z;
  bool from_eye;

  double of(double depth) const { return from_eye ? 1 / depth : -depth; }
  double at(int x, int y) const { return of(z.value(x, y)); }
  /// The height of a small step at that depth.
  double step(double size, double depth) const { return from_eye ? size / (depth * depth) : size; }
  /// The gentler side's, since the other may be an edge.
  double slope(int x, int y, int dx, int dy) const {
    return std::min(std::abs(at(x + dx, y + dy) - at(x, y)), std::abs(at(x - dx, y - dy) - at(x, y)));
  }
};

/// Whether some 3x3 pixels, of which this is one, are all nearer than `limit`.
bool is_in_nearer_block(const Depth& depth, float limit, int x, int y) {
  std::array<unsigned, 5> rows{};
  const Box around = intersect({x - 2, y - 2, x + 3, y + 3}, depth.z.box());
  for (int v = around.y0; v < around.y1; ++v) {
    for (int u = around.x0; u < around.x1; ++u) rows[v - y + 2] |= unsigned{*depth.z.at(u, v) < limit} << (u - x + 2);
  }
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int top) {
    const unsigned columns = rows[top] & rows[top + 1] & rows[top + 2];
    return (columns & columns >> 1 & columns >> 2) != 0;
  });
}

}  // namespace

Anchor anchor_of(const Coverage& shapes, std::uint32_t id, const Depth& depth, Pixel pixel, float visibility) {
  const bool is_speckled = depth.is_speckled(pixel.x, pixel.y), is_sheer = is_speckled && visibility < 0.5f;
  if (!is_speckled && shapes.of(id, pixel) >= solid_coverage) return anchor_at(depth, pixel);
  Patch coverage = shapes.patch_of<1>(id, pixel);
  if (is_sheer || coverage.between(solid_coverage, INFINITY) == 0) coverage = shapes.patch_of(id, pixel);
  return anchor_among(coverage, depth, pixel, is_sheer);
}

Anchor anchor_of(const View& shape, const Depth& depth, Pixel pixel) {
  if (!depth.is_speckled(pixel.x, pixel.y) && shape.value(pixel.x, pixel.y) >= solid_coverage)
    return anchor_at(depth, pixel);
  return anchor_among(patch_of(shape, pixel.x, pixel.y), depth, pixel, false);
}

/// Takes three samples on the line from the object through (x, y), one of them that pixel. On one plane they are in
/// line, and that line says how near the plane is where it meets the object.
bool runs_back_to(const Anchor& object, const Depth& depth, const View& z, int x, int y) {
  const double dx = x - object.x, dy = y - object.y, distance = std::sqrt(dx * dx + dy * dy);
  if (distance == 0) return false;
  const auto depth_at = [&](double pixels) {
    const auto nearest = [&](int from, double step) {
      return static_cast<int>(std::floor(from + step * pixels / distance + 0.5));
    };
    return z.value(nearest(object.x, dx), nearest(object.y, dy));
  };
  const bool close = distance < clear_of_edge + shortest_span;
  const double first = close ? distance : clear_of_edge, last = close ? distance + shortest_span : distance;
  const Heights heights{z, depth.yardstick == 0};
  const float first_depth = depth_at(first);
  const double a = heights.of(first_depth), b = heights.of(depth_at((first + last) / 2)),
               c = heights.of(depth_at(last));

  // Samples lie up to half a pixel off the line, and each may be wrong by the uncertainty.
  const double error = 2 * (heights.slope(x, y, 1, 0) + heights.slope(x, y, 0, 1)) +
                       2 * heights.step(depth.is_speckled(x, y) ? 0 : depth.uncertainty_at(x, y), z.value(x, y));
  const double allowed_bend =
      error + bend_of_climb * std::abs(c - a) + heights.step(bend_of_scale * depth.scale_at(first_depth), first_depth);
  if (std::abs(a - 2 * b + c) > allowed_bend) return false;
  const double at_object = a - (c - a) * first / (last - first);
  return at_object - error <= heights.of(object.z - occluding_step * depth.scale_at(object.z));
}

bool is_nearer(const Depth& depth, float z, int x, int y) {
  assert(depth.z.box().contains(x, y));
  const float step = depth.least_step_despite_speckle(z, x, y);
  return z - *depth.z.at(x, y) > step && (!depth.is_speckled(x, y) || is_in_nearer_block(depth, z - step, x, y));
}

bool hides(const Depth& depth, const Anchor& object, int x, int y) {
  return is_nearer(depth, object.z, x, y) && !runs_back_to(object, depth, depth.z.view(), x, y);
}

}  // namespace limn::kernels
