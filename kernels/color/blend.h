#pragma once

#include <array>

#include "kernels/image/plane.h"

/// The ways in which a row of a layer meets the picture. All change rows of premultiplied colour in place.
namespace limn::kernels {

/// Channel c is rows[c] gains[c]. A null row is 1 everywhere.
struct ColorRow {
  std::array<const float*, 4> rows{};
  std::array<float, 4> gains{1, 1, 1, 1};
};

/// target = mix(target, top, amount opacity). A null `amount` is 1 everywhere, and a null target row is left out.
void paint(const RgbaRow& target, const ColorRow& top, const float* amount, float opacity, int count);

/// rgb += light amount opacity.
void add_light(const RgbaRow& target, const ColorRow& light, const float* amount, float opacity, int count);

/// With a = sat(light.a): rgb = rgb (1 - a sat(rgb - a)) + light.rgb and alpha += a (1 - alpha), mixed by `opacity`.
/// No row of the light is null.
void add_glow(const RgbaRow& target, const ColorRow& light, float opacity, int count);

enum class Blend { add, screen, multiply, over };

/// With (L, k) = top amount gain, and L and k scaled down together where k is above 1 for the last two:
///   add: rgb + L;  screen: rgb + L - sat(rgb) sat(L);  multiply: rgb (1 - k + L);  over: rgba (1 - k) + (L, k).
/// Light whose alpha gain is 0 takes its largest channel for k. The result is mixed in by `opacity`.
void blend(Blend mode, const RgbaRow& target, const ColorRow& top, const float* amount, float gain, float opacity,
           int count);

/// With a = amount opacity: sum += top a, and total += a. If `over`, both are first multiplied by 1 - a.
void accumulate(const RgbaRow& sum, float* total, const ColorRow& top, const float* amount, float opacity, bool over,
                int count);
/// Divides `sum` by `total` where that is not 0, and then keeps `total` within `most`.
void average(const RgbaRow& sum, float* total, float most, int count);

/// Sets `marks` to 1 where `after` is visibly above `before`.
void mark_rises(const float* before, const float* after, float* marks, int count);

/// How far pixels with that local peak of brightness emit: 0 up to the threshold, 1 from a quarter above it.
void threshold_gate(const float* peak, float threshold, float* out, int count);

}  // namespace limn::kernels
