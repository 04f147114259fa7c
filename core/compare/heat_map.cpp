#include "core/compare/heat_map.h"

#include <cfloat>
#include <cmath>

#include "core/compare/pixel_errors.h"

namespace limn::compare {
namespace {

Color ramp_at(float position) {
  const float scaled = std::clamp(position, 0.0f, 1.0f) * (heat_ramp.size() - 1);
  const int stop = std::min(static_cast<int>(scaled), static_cast<int>(heat_ramp.size()) - 2);
  Color color{};
  for (int c = 0; c < 3; ++c)
    color[c] = heat_ramp[stop][c] + (heat_ramp[stop + 1][c] - heat_ramp[stop][c]) * (scaled - stop);
  return color;
}

/// Of the values up to `limit`.
float largest_in(const Plane& plane, const Box& region, float limit = INFINITY) {
  float largest = PixelErrors::not_compared;
  for (int y = region.y0; y < region.y1; ++y) {
    for (int x = region.x0; x < region.x1; ++x) {
      if (*plane.at(x, y) <= limit) largest = std::max(largest, *plane.at(x, y));
    }
  }
  return largest;
}

/// Where a silhouette moves, depth differs by the distance of its background, which would leave all else one colour.
float top_of_ramp(const Plane& errors) {
  constexpr float largest_usual_error = 10000;
  const float usual = largest_in(errors, errors.box(), largest_usual_error);
  return usual > 0 ? usual : largest_in(errors, errors.box(), FLT_MAX);
}

}  // namespace

HeatMap draw_heat_map(const Comparison& comparison, const Criteria& criteria, int reduction, const Box& region) {
  const Box& box = region.empty() ? comparison.errors.box() : region;
  const bool shows_flip = !comparison.flip.empty();
  const float top = shows_flip ? 1 : top_of_ramp(comparison.errors);
  const auto tolerance = static_cast<float>(criteria.tolerance.value_or(0));
  const auto color = [&](int x, int y) {
    const int x0 = box.x0 + x * reduction, y0 = box.y0 + y * reduction;
    const Box block = intersect({x0, y0, x0 + reduction, y0 + reduction}, box);
    const float error = largest_in(comparison.errors, block);
    if (std::isinf(error)) return unmatched_color;
    if (error == PixelErrors::not_compared) return ignored_color;
    if (shows_flip) return ramp_at(largest_in(comparison.flip, block));
    if (error == 0) return heat_ramp.front();
    return error <= tolerance ? tolerated_color
                              : ramp_at(faintest_error + (1 - faintest_error) * std::sqrt(error / top));
  };
  return {paint({0, 0, (box.width() + reduction - 1) / reduction, (box.height() + reduction - 1) / reduction}, color),
          top};
}

}  // namespace limn::compare
