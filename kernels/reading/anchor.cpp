#include "kernels/reading/anchor.h"

#include "kernels/image/float4.h"

namespace limn::kernels {
namespace {

/// A few samples of depth, and their pixels.
class Samples {
 public:
  /// It takes no branch, as which pixels count is hard to foresee.
  void add_if(bool counts, Anchor sample) {
    samples_[count_] = sample;
    count_ += counts ? 1 : 0;
  }

  Anchor nearest() const { return std::ranges::min(std::span(samples_).first(count_), {}, &Anchor::z); }

  /// The lower one. Of equal depths the earlier ranks first. For so few, counting is quicker than sorting.
  Anchor median() const {
    int median = 0;
    for (int first = 0; first < count_; first += 4) {
      const auto depth = [&](int lane) { return samples_[std::min(first + lane, count_ - 1)].z; };
      const Float4 depths{depth(0), depth(1), depth(2), depth(3)};
      const Int4 places = Int4{0, 1, 2, 3} + first;
      Int4 ranks{};
      for (int i = 0; i < count_; ++i) ranks -= (samples_[i].z < depths) | ((samples_[i].z == depths) & (i < places));
      const Int4 chosen = (ranks == (count_ - 1) / 2) & (places < count_) & places;
      median += chosen[0] + chosen[1] + chosen[2] + chosen[3];
    }
    return samples_[std::min(median, count_ - 1)];
  }

 private:
  std::array<Anchor, Patch::width * Patch::width> samples_;
  int count_ = 0;
};

Anchor anchor_at(const Depth& depth, Pixel pixel) {
  pixel = clamped(pixel, depth.z.box());
  return {pixel.x, pixel.y, *depth.z.at(pixel.x, pixel.y)};
}

/// The best covered of the closest pixels stand for the object. If they are solid, their median depth does, so that a
/// stray sample counts for nothing. Of an object too thin or too sheer for that, the nearest does, as some sample will
/// have hit it.
[[gnu::flatten]] Anchor anchor_among(const Patch& coverage, const Depth& depth, Pixel pixel, bool is_sheer,
                                     bool looks_far) {
  constexpr float well_covered = 0.8f;  // Of the best coverage.
  const auto for_each_within = [](int radius, auto visit) {
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) visit(dx, dy);
    }
  };
  float most = 0;
  const auto note = [&](int dx, int dy) { most = std::max(most, coverage.at(dx, dy)); };
  for_each_within(1, note);
  looks_far = looks_far || most < solid_coverage;
  if (looks_far) for_each_within(Patch::reach, note);
  const bool is_solid = most >= solid_coverage;
  const float enough = is_solid ? solid_coverage : well_covered * most;
  Samples samples;
  const auto take = [&](int dx, int dy) {
    samples.add_if(coverage.at(dx, dy) >= enough, anchor_at(depth, {pixel.x + dx, pixel.y + dy}));
  };
  looks_far ? for_each_within(Patch::reach, take) : for_each_within(1, take);
  return is_solid && !is_sheer ? samples.median() : samples.nearest();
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
  const bool is_speckled = depth.is_speckled(pixel.x, pixel.y), is_sheer = is_speckled && visibility < 0.5f;
  if (!is_speckled && shapes.of(id, pixel) >= solid_coverage) return anchor_at(depth, pixel);
  return anchor_among(shapes.patch_of(id, pixel), depth, pixel, is_sheer, is_sheer);
}

Anchor anchor_of(const View& shape, const Depth& depth, Pixel pixel) {
  const bool is_speckled = depth.is_speckled(pixel.x, pixel.y);
  if (!is_speckled && shape.value(pixel.x, pixel.y) >= solid_coverage) return anchor_at(depth, pixel);
  // This anchor is not one of many votes, so in speckle it looks at more pixels.
  return anchor_among(patch_of(shape, pixel.x, pixel.y), depth, pixel, false, is_speckled);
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
