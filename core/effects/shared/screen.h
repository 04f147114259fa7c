#pragma once

#include "core/effects/effect.h"
#include "kernels/color/albedo_guess.h"
#include "kernels/image/parallel.h"
#include "kernels/image/portable_math.h"
#include "kernels/image/rows.h"
#include "kernels/reading/geometry.h"

/// What is where on the screen.
namespace limn {

inline constexpr Range any_angle{-3600, 3600};

/// Of length 1 and with y down, for an angle that is 0 to the right and 90 above.
inline kernels::Point toward(double degrees) {
  const auto cosine = [](double angle) { return kernels::portable::cos_degrees(std::remainder(angle, 360)); };
  return {cosine(degrees), -cosine(degrees - 90)};
}

/// Of the first three planes, along a row from (x, y).
void luminance_row(const auto& color, int x, int y, float* out, int count) {
  std::array<kernels::WeightedRow, 3> terms{};
  for (int c = 0; c < 3; ++c) terms[c] = {color[c].at(x, y), kernels::luminance_weights[c]};
  weighted_sum(terms, out, count);
}

/// A plane whose rows come from fill(y, row).
Plane by_rows(const Box& box, const auto& fill) {
  Plane plane(box);
  kernels::for_each_row(box, [&](int y) { fill(y, plane.row(y)); });
  return plane;
}

Plane luminance_of(const auto& color) {
  const Box& box = color[0].box();
  return by_rows(box, [&](int y, float* out) { luminance_row(color, box.x0, y, out, box.width()); });
}

/// From the left, the object that has most of each pixel of the row. `pass` may be null.
inline std::span<const IdPass::Run> main_objects(const IdPass* pass, int y) {
  return pass != nullptr && pass->ranks() > 0 ? std::span(pass->ranks_at(y).front()) : std::span<const IdPass::Run>();
}

}  // namespace limn
