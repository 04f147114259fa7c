#include "kernels/surface/depth_resize.h"

#include <cmath>

#include "kernels/image/parallel.h"

namespace limn::kernels {
namespace {

/// As a share of the scale. A smaller step may be smoothed over, since no effect would heed it.
constexpr float smallest_step = 1e-3f;
/// A step is this many times the slope on either side of it.
constexpr float steepness = 2;

/// Whether a step parts the pixel from the one (dx, dy) on. A step that is spread over several pixels, as in
/// estimated depth, lies at its steepest pair.
bool is_step(const Depth& depth, int x, int y, int dx, int dy) {
  const View z = depth.z.view();
  const auto at = [&](int i) { return z.value(x + i * dx, y + i * dy); };
  const auto gap = [&](int i) { return std::abs(at(i + 1) - at(i)); };
  const float here = gap(0);
  if (here <= smallest_step * depth.scale_at(std::min(at(0), at(1)))) return false;
  if (std::max(at(0), at(1)) >= background_depth) return true;
  const float excess = (here - std::max(depth.uncertainty_at(x, y), depth.uncertainty_at(x + dx, y + dy))) / steepness;
  if (excess > std::max(gap(-1), gap(1))) return true;
  const bool is_ridge = (at(1) - at(0)) * (at(0) - at(-1)) < 0 || (at(1) - at(0)) * (at(2) - at(1)) < 0;
  if (is_ridge) return excess > std::min(gap(-1), gap(1));
  return here > gap(-1) && here >= gap(1) && excess > std::max(gap(-2), gap(2));
}

/// Four pixels, clockwise from the top left. Side i runs from corner i to the next.
struct Cell {
  std::array<float, 4> z{};
  std::array<int, 4> surface{0, 1, 2, 3};

  Cell(const Depth& depth, int x, int y) {
    const View view = depth.z.view();
    z = {view.value(x, y), view.value(x + 1, y), view.value(x + 1, y + 1), view.value(x, y + 1)};
    const std::array steps{is_step(depth, x, y, 1, 0), is_step(depth, x + 1, y, 0, 1), is_step(depth, x, y + 1, 1, 0),
                           is_step(depth, x, y, 0, 1)};
    for (int side = 0; side < 4; ++side) {
      const int from = surface[(side + 1) % 4], to = surface[side];
      if (!steps[side]) std::replace(surface.begin(), surface.end(), from, to);
    }
  }

  float value(double right, double down, bool linear_in_z) const {
    const std::array weights{(1 - right) * (1 - down), right * (1 - down), right * down, (1 - right) * down};
    std::array<double, 4> shares{}, sums{};
    for (int i = 0; i < 4; ++i) {
      shares[surface[i]] += weights[i];
      sums[surface[i]] += linear_in_z ? weights[i] * z[i] : weights[i] / z[i];
    }
    const auto most = std::max_element(shares.begin(), shares.end()) - shares.begin();
    if (z[most] >= background_depth) return background_depth;
    return static_cast<float>(linear_in_z ? sums[most] / shares[most] : shares[most] / sums[most]);
  }
};

}  // namespace

Depth resize_depth(const Depth& depth, const Mapping& mapping, const Box& region) {
  assert(!depth.z.empty() && !region.empty());
  Depth resized{Plane(region), depth.yardstick};
  for_each_row(region, [&](int y) {
    const double v = mapping.y(y + 0.5) - 0.5, top = std::floor(v);
    for (int x = region.x0; x < region.x1;) {
      const auto u = [&] { return mapping.x(x + 0.5) - 0.5; };
      const double left = std::floor(u());
      const Cell cell(depth, static_cast<int>(left), static_cast<int>(top));
      for (; x < region.x1 && u() < left + 1; ++x)
        *resized.z.at(x, y) = cell.value(u() - left, v - top, depth.yardstick > 0);
    }
  });
  if (!depth.uncertainty.empty())
    resized.uncertainty = resample(depth.uncertainty.view(), Filter::nearest, mapping, region);
  if (!depth.speckled.empty()) resized.speckled = resample(depth.speckled.view(), Filter::nearest, mapping, region);
  return resized;
}

}  // namespace limn::kernels
