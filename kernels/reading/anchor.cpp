#include "kernels/reading/anchor.h"

namespace limn::kernels {
namespace {

/// The place of the lower median. Of equal values the earlier ranks first. For a few, counting is quicker than sorting.
std::ptrdiff_t median_among(std::span<const float> values) {
  const std::ptrdiff_t count = std::ssize(values);
  std::ptrdiff_t median = 0;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    std::ptrdiff_t rank = 0;
    for (std::ptrdiff_t j = 0; j < count; ++j)
      rank += static_cast<int>(values[j] < values[i]) |
              (static_cast<int>(values[j] == values[i]) & static_cast<int>(j < i));
    median = rank == (count - 1) / 2 ? i : median;
  }
  return median;
}

/// The best covered of the closest pixels stand for the object. If they are solid, their median depth does, so that a
/// stray sample counts for nothing. Of an object too thin or too sheer for that, the nearest does, as some sample will
/// have hit it.
/// An anchor that is not one of many votes must be thorough, and look at more pixels.
[[gnu::flatten]] Anchor anchor_by(auto coverage, const Depth& depth, Pixel pixel, float visibility, bool is_thorough) {
  constexpr int farthest = 2, most_pixels = (2 * farthest + 1) * (2 * farthest + 1);
  constexpr float well_covered = 0.8f;  // Of the best coverage.
  const auto anchor_at = [&](Pixel at) {
    at = clamped(at, depth.z.box());
    return Anchor{at.x, at.y, *depth.z.at(at.x, at.y)};
  };
  const bool is_speckled = depth.is_speckled(pixel.x, pixel.y);
  const bool is_sheer = is_speckled && visibility < 0.5f;
  if (!is_speckled && coverage(pixel) >= solid_coverage) return anchor_at(pixel);

  std::array<float, most_pixels> amounts;
  float most = 0;
  int radius = 0;
  const auto place_of = [](int dx, int dy) { return (dy + farthest) * (2 * farthest + 1) + dx + farthest; };
  while (radius < farthest && (most < solid_coverage || is_sheer || (is_speckled && is_thorough))) {
    ++radius;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; dx += radius == 1 || std::abs(dy) == radius ? 1 : 2 * radius)
        most = std::max(most, amounts[place_of(dx, dy)] = coverage({pixel.x + dx, pixel.y + dy}));
    }
  }
  const bool is_solid = most >= solid_coverage;
  const float enough = is_solid ? solid_coverage : well_covered * most;
  std::array<Pixel, most_pixels> found;
  int count = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      found[count] = {pixel.x + dx, pixel.y + dy};
      count += amounts[place_of(dx, dy)] >= enough ? 1 : 0;
    }
  }
  std::array<float, most_pixels> depths;
  for (int i = 0; i < count; ++i) depths[i] = anchor_at(found[i]).z;
  const std::span<const float> samples(depths.data(), count);
  return anchor_at(
      found[is_solid && !is_sheer ? median_among(samples) : std::ranges::min_element(samples) - samples.begin()]);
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

}  // namespace

Anchor anchor_of(const Coverage& shapes, std::uint32_t id, const Depth& depth, Pixel pixel, float visibility) {
  return anchor_by([&](Pixel at) { return shapes.of(id, at); }, depth, pixel, visibility, false);
}

Anchor anchor_of(const View& shape, const Depth& depth, Pixel pixel) {
  return anchor_by([&](Pixel at) { return shape.value(at.x, at.y); }, depth, pixel, 1, true);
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

bool hides(const Depth& depth, const Anchor& object, int x, int y) {
  assert(depth.z.box().contains(x, y));
  return object.z - *depth.z.at(x, y) > depth.least_step(object.z, x, y) &&
         !runs_back_to(object, depth, depth.z.view(), x, y);
}

}  // namespace limn::kernels
