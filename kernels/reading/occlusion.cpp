// Every pixel is compared with the closest pixel of the shape's edge, which a distance transform finds. Under blur each
// pixel's depth is one random sample, so the pixels nearby vote, and the share of the votes is the occluder's coverage.
#include "kernels/reading/occlusion.h"

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/image/sample.h"
#include "kernels/image/search.h"
#include "kernels/reading/anchor.h"
#include "kernels/reading/softness.h"

namespace limn::kernels {
namespace {

/// With less coverage than this, a pixel is on the fringe of a shape, and its sample will have missed that.
constexpr float minority_coverage = 0.25f;

/// The anchors of the shape's outermost solid pixels, and of its outermost faint ones where it is too thin to have any.
std::vector<Anchor> edge_anchors(const View& shape, const Depth& depth, const CellMap& softness) {
  const Box box = intersect(shape.box, shape.limits);
  const Plane padded(box.grown(1), shape);
  const std::ptrdiff_t stride = padded.stride();
  return collect_rows<Anchor>(box, [&](int y, auto& found) {
    const float* row = padded.at(box.x0, y);
    for_each_change({row - 1, row + 1, row - stride, row + stride}, row, box.width(), [&](int i) {
      const auto [least, most] = std::minmax({row[i - 1], row[i + 1], row[i - stride], row[i + stride]});
      const Pixel pixel{box.x0 + i, y};
      const bool is_outermost = row[i] >= solid_coverage && least < solid_coverage;
      const bool is_thin = row[i] >= minority_coverage && row[i] >= most && least < minority_coverage;
      if (is_outermost || (is_thin && softness.at(centre_of(pixel)) == 0))
        found.push_back({pixel.x, y, anchor_of(shape, depth, pixel).z});
    });
  });
}

/// Calls visit(x, y, the closest anchor) for each pixel of the region, unless there is none.
void for_each_by_anchor(const std::vector<Anchor>& anchors, const Box& region, auto visit) {
  std::vector<Point> seeds;
  for (const Anchor& anchor : anchors) seeds.push_back(centre_of({anchor.x, anchor.y}));
  for_each_nearest(seeds, region, [&](int y, std::span<const NearestRun> runs) {
    for (const NearestRun& run : runs) {
      for (int x = run.x0; x < run.x1; ++x) visit(x, y, anchors[run.seed]);
    }
  });
}

float middle_of(float a, float b, float c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); }

/// Nearly the median of each 3x3: the surface that most of them hit.
Plane despeckled(const View& z, const Box& region) {
  Plane out(region);
  for_each_strip(region, [&](int y0, int y1) {
    Plane rows = Plane::scratch(region.width() + 2, 3);
    float* middle = rows.row(0);
    for (int y = y0; y < y1; ++y) {
      for (int i = 0; i < 3; ++i) copy_row(z, region.x0 - 1, region.x1 + 1, y + i - 1, rows.row(i));
      for (int i = 0; i < region.width() + 2; ++i) middle[i] = middle_of(middle[i], rows.row(1)[i], rows.row(2)[i]);
      for (int i = 0; i < region.width(); ++i) out.row(y)[i] = middle_of(middle[i], middle[i + 1], middle[i + 2]);
    }
  });
  return out;
}

/// Of what each pixel shows beside the shape, the share that is in front. A sample that is level with the shape is most
/// likely the shape's own, and has no vote.
Plane poll_occluders(const View& shape, const Depth& depth, const std::vector<Anchor>& anchors, const Box& region) {
  constexpr Smoothstep beyond_strays{0.1, 0.9};  // The shape's own samples jump about too.
  const Plane calm = despeckled(depth.z.view(), intersect(unite(region, shape.box), depth.z.box()));
  Plane in_front(region, 0.0f), votes(region, 0.0f);
  for_each_by_anchor(anchors, region, [&](int x, int y, const Anchor& object) {
    const float coverage = shape.value(x, y), z = *depth.z.at(x, y),
                step = depth.least_step_despite_speckle(object.z, x, y);
    if (coverage >= solid_coverage) return;
    const bool is_stray = std::abs(z - *calm.at(x, y)) > step;
    *in_front.at(x, y) = object.z - z > step && (is_stray || !runs_back_to(object, depth, calm.view(), x, y)) ? 1 : 0;
    *votes.at(x, y) = std::abs(object.z - z) > step || coverage < minority_coverage ? 1 : 0;
  });
  const Taps taps = gaussian_taps(sigma_of_a_vote);
  in_front = convolve(in_front.view(), taps, taps), votes = convolve(votes.view(), taps, taps);
  for_each_row(region, [&](int y) {
    divide(in_front.row(y), votes.row(y), in_front.row(y), region.width());
    for (float& share : std::span(in_front.row(y), region.width())) share = beyond_strays(share);
  });
  return in_front;
}

}  // namespace

Plane object_depth(const View& shape, const Depth& depth, const Box& region) {
  assert(intersect(region, depth.z.box()) == region);
  Plane out(region, background_depth);
  for_each_by_anchor(edge_anchors(shape, depth, {}), region, [&](int x, int y, const Anchor& closest) {
    *out.at(x, y) = shape.value(x, y) >= solid_coverage ? *depth.z.at(x, y) : closest.z;
  });
  return out;
}

Plane find_occluders(const View& shape, const Depth& depth, const CellMap& softness, const Box& region) {
  assert(region.empty() || intersect(region, depth.z.box()) == region);
  const std::vector<Anchor> anchors = edge_anchors(shape, depth, softness);
  Plane out(region, 0.0f);
  for_each_by_anchor(anchors, region, [&](int x, int y, const Anchor& closest) {
    if (*depth.z.at(x, y) < closest.z && shape.value(x, y) < solid_coverage && hides(depth, closest, x, y))
      *out.at(x, y) = 1;
  });
  if (region.empty() || softness.empty()) return out;
  const Plane polled = poll_occluders(shape, depth, anchors, region);
  for_each_row(region, [&](int y) {
    for (int x = region.x0; x < region.x1; ++x) {
      const float doubt = spoiled_by_blur(softness.at(centre_of({x, y})));
      *out.at(x, y) += doubt * (*polled.at(x, y) * (1 - shape.value(x, y)) - *out.at(x, y));
    }
  });
  return out;
}

}  // namespace limn::kernels
