// Across an edge that a Gaussian has blurred, two objects' coverages a and b mix, and the sum of 4 a b over the pixels
// is 2.26 sigma. That sum is taken along the row and the column of every crossing, which gives the sigma across the
// edge whatever its slant. Hair and grass mix too, but roughly, and only here and there among sharp crossings. So a
// place counts as blurred when most of the crossings around it are wide and smooth. A place with no border near takes
// after those farther off.
#include "kernels/reading/softness.h"

#include "kernels/image/parallel.h"
#include "kernels/reading/crossings.h"

namespace limn::kernels {
namespace {

constexpr int cell_size = 4;
/// Renderers' pixel filters stay below this range of sigmas, and count as sharp.
constexpr Smoothstep beyond_anti_aliasing{0.75, 1.4};

/// Sums over the pixels of a row or a column in which two objects mix.
struct Mixing {
  float width = 0;  ///< Of 4 a b.
  float bends = 0;  ///< Of the size of a's second difference.
  int count = 0;
};

Mixing mixing_along(const Coverage& objects, std::uint32_t a, std::uint32_t b, const Crossing& axis) {
  constexpr int farthest = 64;
  constexpr float unmixed = 0.1f;
  Mixing sum;
  for (const int way : {-1, 1}) {
    const int first = way > 0 ? 1 : 0;
    float before = objects.of(a, axis.pixel(first - way)), here = objects.of(a, axis.pixel(first));
    for (int steps = first; std::abs(steps) <= farthest; steps += way) {
      // Where other objects mix in too, the two count as if they had the pixel to themselves.
      const float other = objects.of(b, axis.pixel(steps)), both = here + other;
      const float mixed = both > unmixed ? 4 * here * other / (both * both) : 0;
      sum.width += mixed;
      if (mixed < unmixed) break;
      const float next = objects.of(a, axis.pixel(steps + way));
      sum.bends += std::abs(before - 2 * here + next);
      ++sum.count;
      before = std::exchange(here, next);
    }
  }
  return sum;
}

float sigma_at(const Coverage& objects, const Crossing& crossing) {
  constexpr float width_per_sigma = 2.26f;
  constexpr float surely_sharp = 0.9f;  // No blurred edge swings this far from one object to the other in a pixel.
  const Pixel first = crossing.first, second = crossing.pixel(1);
  const std::uint32_t a = objects.label(first), b = objects.label(second);
  if (objects.of(a, first) - objects.of(b, first) + objects.of(b, second) - objects.of(a, second) > surely_sharp)
    return 0;
  const Mixing other = mixing_along(objects, a, b, {first, !crossing.down});
  if (other.width < beyond_anti_aliasing.from * width_per_sigma) return 0;
  const Mixing along = mixing_along(objects, a, b, crossing);
  const float sigma =
      along.width * other.width / std::sqrt(along.width * along.width + other.width * other.width) / width_per_sigma;
  // Grain bends a row and a column alike, by about 0.2 at 16 random samples, and strands bend far more across them
  // than along. A wide blur may be noisier.
  constexpr float most_bend = 0.2f, per_sigma = 0.05f;
  const auto is_smooth = [&](const Mixing& sum) {
    return sum.bends <= (most_bend + per_sigma * sigma) * static_cast<float>(sum.count);
  };
  return is_smooth(along) && is_smooth(other) ? sigma : 0;
}

/// Mostly what is near each cell, and a little of what is farther off.
CellMap around(const CellMap& sums) {
  constexpr double near = 5, far = 16;  // Pixels.
  constexpr float far_weight = 0.1f;
  CellMap close = sums.blurred(near);
  const CellMap wide = sums.blurred(far);
  for_each_row(close.cells().box(), [&](int y) {
    for (int x = 0; x < close.cells().box().x1; ++x) *close.cells().at(x, y) += far_weight * *wide.cells().at(x, y);
  });
  return close;
}

}  // namespace

CellMap softness_of_borders(std::span<const Coverage* const> shapes) {
  constexpr Smoothstep most{0.3, 0.65};  // The share of the crossings that are blurred.
  constexpr float sharp_prior = 1e-3f;   // Crossings a cell. Far from every border, the frame is sharp.
  const Box& frame = shapes.front()->box();
  std::vector<std::vector<float>> measured;
  for (const Coverage* objects : shapes)
    measured.push_back(for_crossings<float>(*objects, [&](const Crossing& at) { return sigma_at(*objects, at); }));
  const auto is_sharp = [](float sigma) { return sigma <= beyond_anti_aliasing.from; };
  if (std::ranges::all_of(measured, [&](const auto& sigmas) { return std::ranges::all_of(sigmas, is_sharp); }))
    return {};
  CellMap all(frame, cell_size), blurred(frame, cell_size), sigmas(frame, cell_size);
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    const std::vector<Crossing> crossings = find_crossings(*shapes[k]);
    for (std::size_t i = 0; i < crossings.size(); ++i) {
      const Point at = crossings[i].point();
      const float share = beyond_anti_aliasing(measured[k][i]);
      all.cell(at) += 1;
      if (share == 0) continue;
      blurred.cell(at) += share;
      sigmas.cell(at) += share * measured[k][i];
    }
  }
  all = around(all), blurred = around(blurred), sigmas = around(sigmas);
  for_each_row(all.cells().box(), [&](int y) {
    for (int x = 0; x < all.cells().box().x1; ++x) {
      const float count = *blurred.cells().at(x, y), share = most(count / (*all.cells().at(x, y) + sharp_prior));
      float& sigma = *sigmas.cells().at(x, y);
      sigma = share > 0 ? share * sigma / count : 0;
    }
  });
  return std::move(sigmas).trimmed();
}

CellMap softness_of_speckle(const Depth& depth) {
  constexpr float usual_sigma = 1.5f;
  if (depth.speckled.empty()) return {};
  const Box& frame = depth.z.box();
  CellMap map(frame, cell_size);
  for (int y = frame.y0; y < frame.y1; y += cell_size / 2) {
    for (int x = frame.x0; x < frame.x1; x += cell_size / 2) {
      if (depth.is_speckled(x, y)) map.cell(centre_of({x, y})) = usual_sigma;
    }
  }
  return map.blurred(cell_size / 2.0).trimmed();
}

}  // namespace limn::kernels
