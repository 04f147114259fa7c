// At an edge, sharp or blurred, coverage climbs from nothing to some level. So from every pixel where coverage begins,
// the row and the column are followed for as long as they climb. What no climb reaches is the inside of a surface, and
// its coverage is its visibility. The pixels of a climb take the visibility of the closest inside pixel, and what is
// left of their coverage is the shape's edge. Ground that comes out of fog climbs too, but only as fast as its depth
// falls, and such a climb is no edge. Strands against the sky are no inside either: their coverage is uneven.
#include "kernels/reading/visibility.h"

#include <atomic>

#include "kernels/filter/convolve.h"
#include "kernels/image/float4.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/image/search.h"
#include "kernels/reading/coverage.h"

namespace limn::kernels {
namespace {

/// A Cryptomatte with few ranks loses some coverage, and a blur's shoulder is noisy, so this much counts as all.
constexpr Smoothstep nearly_opaque{0.8, 0.92};

/// Pixels. A shorter climb may be a sharp edge with something else close behind it.
constexpr int shortest_blur = 8;

struct Climb {
  Pixel foot, way;
  int length = 2;  ///< Anti-aliasing alone takes this many pixels.
  int aside = 0;   ///< How many it takes on each side as well.

  Pixel pixel(int steps) const { return {foot.x + steps * way.x, foot.y + steps * way.y}; }

  Box pixels() const {
    const Pixel end = pixel(length - 1);
    const Box line{std::min(foot.x, end.x), std::min(foot.y, end.y), std::max(foot.x, end.x) + 1,
                   std::max(foot.y, end.y) + 1};
    return line.grown(aside * std::abs(way.y), aside * std::abs(way.x));
  }
};

/// How much nearer the surface comes from the climb's end to that pixel, as a share of its depth. Only what it gains at
/// every pixel counts, so that a step or speckle does not.
float approach(const Depth& depth, const Climb& climb, Pixel to) {
  const auto z = [&](int steps) { return depth.z.clamped(climb.pixel(steps).x, climb.pixel(steps).y); };
  constexpr int most_tried = 16;
  const Pixel end = climb.pixel(climb.length);
  const int distance = std::max(std::abs(to.x - end.x), std::abs(to.y - end.y));
  float least = 1;
  for (int steps = climb.length; steps < climb.length + std::min(distance, most_tried) && least > 0; ++steps)
    least = std::min(least, (z(steps) - z(steps + 1)) / depth.scale_at(z(steps)));
  return std::max(least, 0.0f) * static_cast<float>(distance);
}

/// It looks farther ahead as it goes, so that the noise in a wide blur does not end it.
Climb measured(Climb climb, const View& smooth, const Depth* depth) {
  // As shares of the coverage ahead. A blurred edge is still low where a sharp one has ended.
  constexpr float least_first_rise = 0.25f, least_rise = 0.05f;
  constexpr float thickest_fog = 6;  // An optical depth, beyond which there is no coverage left.
  for (float rise = least_first_rise;; ++climb.length, rise = least_rise) {
    const int reach = climb.length >= shortest_blur ? climb.length : std::max(2, climb.length / 2);
    const Pixel here = climb.pixel(climb.length), ahead = climb.pixel(climb.length + reach);
    if (!smooth.box.contains(here.x, here.y)) return climb;
    const float next = smooth.value(ahead.x, ahead.y);
    const float by_fog = depth != nullptr ? std::min(thickest_fog * next, 1.0f) * approach(*depth, climb, ahead) : 0;
    if (*smooth.at(here.x, here.y) >= (1 - rise) * next - by_fog) return climb;
  }
}

/// A long climb is a blur if it starts gently, and does not just run along a sharp edge. It then takes the pixels
/// beside it too: grain ends many of their own climbs early, and in the corner between two blurred edges they have
/// none.
Climb widened(Climb climb, const View& smooth) {
  constexpr int widest = 32;
  const auto at = [&](int steps, int aside) {
    return smooth.value(climb.pixel(steps).x + aside * climb.way.y, climb.pixel(steps).y + aside * climb.way.x);
  };
  const int middle = climb.length / 2;
  if (climb.length >= shortest_blur && std::min(at(middle, -2), at(middle, 2)) > at(middle, 0) / 2 &&
      at(1, 0) < at(middle, 0) / 2)
    climb.aside = std::min(climb.length, widest);
  return climb;
}

/// Whether the pixel is partly covered by things that have sky between them. A pane's coverage is even, and in fog the
/// depth shows a surface everywhere.
bool is_among_strands(const View& coverage, const Depth* depth, int x, int y) {
  constexpr float most_uneven = 0.35f;  // From the least to the most of nine pixels. Sampling noise stays below it.
  float least = 1, most = 0;
  bool sees_sky = false;
  for (int i = 0; i < 9; ++i) {
    const int u = x + i % 3 - 1, v = y + i / 3 - 1;
    least = std::min(least, coverage.value(u, v)), most = std::max(most, coverage.value(u, v));
    sees_sky = sees_sky || (depth != nullptr ? depth->z.clamped(u, v) >= background_depth : least < most / 4);
  }
  return sees_sky && most - least > most_uneven;
}

/// Calls visit(x) where row y is inside, and its value is under `limit`.
void for_each_partial(const Plane& values, const Plane& outside, int y, float limit, auto visit) {
  const Box& box = values.box();
  for (int x = box.x0; x < box.x1; x += 4) {  // The last four may reach into the slack.
    const Int4 is_partial = (four_from(values.at(x, y)) < limit) & (four_from(outside.at(x, y)) == 0);
    if (!any(is_partial)) continue;
    for (int lane = 0; lane < std::min(box.x1 - x, 4); ++lane) {
      if (is_partial[lane] != 0) visit(x + lane);
    }
  }
}

/// 0 on the inside of a surface, and 1 on the climbs and where there is no coverage.
Plane outside_of(const Plane& coverage, const Plane& smooth, const Depth* depth) {
  const Box& box = coverage.box();
  Plane outside(box);
  for_each_row(box, [&](int y) {
    step(coverage.row(y), negligible_coverage, outside.row(y), box.width());
    scale_and_offset(outside.row(y), -1, 1, outside.row(y), box.width());
  });
  const auto climbs = collect_rows<Climb>(box, [&](int y, auto& found) {
    const float* row = outside.row(y);
    for (const Pixel way : {Pixel{1, 0}, Pixel{0, 1}}) {
      if (y + way.y == box.y1) break;
      const float* next = outside.row(y + way.y) + way.x;
      for_each_change({next, next, next, next}, row, box.width() - way.x, [&](int i) {
        const Climb onward{{box.x0 + i + way.x, y + way.y}, way}, back{{box.x0 + i, y}, {-way.x, -way.y}};
        found.push_back(widened(measured(row[i] > 0 ? onward : back, smooth.view(), depth), smooth.view()));
      });
    }
  });
  for (const Climb& climb : climbs) {
    const Box taken = intersect(climb.pixels(), box);
    for (int y = taken.y0; y < taken.y1; ++y) fill_floats(outside.at(taken.x0, y), taken.width(), 1);
  }
  for_each_row(box, [&](int y) {
    for_each_partial(coverage, outside, y, 1, [&](int x) {
      if (is_among_strands(coverage.view(), depth, x, y)) *outside.at(x, y) = 1;
    });
  });
  return outside;
}

/// 1 if all are nearly opaque.
float least_inside(const Plane& values, const Plane& outside) {
  const Box& box = values.box();
  return std::ranges::min(collect_rows<float>(box, [&](int y, auto& found) {
    float least = 1;
    for_each_partial(values, outside, y, nearly_opaque.to, [&](int x) { least = std::min(least, *values.at(x, y)); });
    found.push_back(least);
  }));
}

}  // namespace

bool has_partial_patch(const Coverage& objects) {
  if (!objects.is_anti_aliased()) return false;
  const Box inner = objects.box().grown(-1);
  const auto is_partial = [&](int x, int y) {
    const float empty = objects.of(0, {x, y});
    return empty < 1 && empty > 1 - nearly_opaque.to;
  };
  std::atomic<bool> found = false;
  for_each_row(inner, [&](int y) {
    if (y % 2 != 0 || found) return;
    objects.for_each_run(inner.x0, inner.x1, y, [&](int x0, int x1, Coverage::Shares) {
      for (int x = x0; x < x1 && is_partial(x, y) && !found; ++x) {
        bool all = true;
        for (int i = 0; i < 9 && all; ++i) all = is_partial(x + i % 3 - 1, y + i / 3 - 1);
        if (all) found = true;
      }
    });
  });
  return found;
}

std::optional<SplitCoverage> split_coverage(const Plane& coverage, const Depth* depth) {
  constexpr float all_but_hidden = 0.05f;
  const Box& box = coverage.box();
  const Taps box_filter{{-1, 1.0f / 3}, {0, 1.0f / 3}, {1, 1.0f / 3}};
  Plane level = convolve(coverage.view(), box_filter, box_filter);
  Plane outside = outside_of(coverage, level, depth);
  Plane unsure = dilate(outside.view(), 1);  // A climb that noise ended early leaves a gap one pixel wide.
  const float least = least_inside(level, unsure);
  if (least >= nearly_opaque.to) return std::nullopt;
  fill_from_nearest({&level, 1}, unsure.view());

  unsure = Plane();

  SplitCoverage split{std::move(outside), dilate(coverage.view(), 1), least < all_but_hidden};
  for_each_row(box, [&](int y) {
    const float *covered = coverage.row(y), *levels = level.row(y);
    float *shape = split.shape.row(y), *visibility = split.visibility.row(y);
    for (int i = 0; i < box.width(); ++i) {
      float seen = visibility[i] > 0 ? std::max(visibility[i], levels[i]) : 0;
      if (seen > nearly_opaque.from && seen < 1) seen += (1 - seen) * nearly_opaque(seen);
      visibility[i] = seen;
      shape[i] = shape[i] == 0 ? 1 : seen > 0 ? covered[i] / seen : 0;  // It was 0 on the inside.
    }
  });
  return split;
}

}  // namespace limn::kernels
