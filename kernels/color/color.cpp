#include "kernels/color/color.h"

#include <cmath>

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/color.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

HWY_INLINE auto to_srgb(auto d, auto v) {
  const auto curved = hn::Set(d, 1.055f) * power(d, v, hn::Set(d, 1 / 2.4f)) - hn::Set(d, 0.055f);
  return hn::IfThenElse(v > hn::Set(d, 0.0031308f), curved, v * hn::Set(d, 12.92f));
}

HWY_INLINE auto from_srgb(auto d, auto v) {
  const auto curved = power(d, (v + hn::Set(d, 0.055f)) / hn::Set(d, 1.055f), hn::Set(d, 2.4f));
  return hn::IfThenElse(v > hn::Set(d, 0.04045f), curved, v / hn::Set(d, 12.92f));
}

HWY_INLINE auto divided(auto d, auto v, auto alpha) { return hn::IfThenElseZero(alpha > hn::Zero(d), v / alpha); }

void encode_srgb(float* row, int count) {
  map_row(
      row, count, [](auto d, auto v) { return to_srgb(d, v); }, row);
}

void decode_srgb(float* row, int count) {
  map_row(
      row, count, [](auto d, auto v) { return from_srgb(d, v); }, row);
}

void raise_to_power(float* row, float exponent, int count) {
  const auto curve = [=](auto d, auto v) { return hn::CopySign(power(d, hn::Abs(v), hn::Set(d, exponent)), v); };
  map_row(row, count, curve, row);
}

void mix_channels(const std::array<float, 9>& matrix, const std::array<float*, 3>& rgb, int count) {
  for_each_vector(count, [=](auto d, int x) {
    const auto r = hn::LoadU(d, rgb[0] + x), g = hn::LoadU(d, rgb[1] + x), b = hn::LoadU(d, rgb[2] + x);
    for (int c = 0; c < 3; ++c) {
      const auto weight = [&](int i) { return hn::Set(d, matrix[3 * c + i]); };
      hn::StoreU(r * weight(0) + g * weight(1) + b * weight(2), d, rgb[c] + x);
    }
  });
}

void straighten(const RgbaRow& pixels, const float* light, bool encode, int count) {
  for_each_vector(count, [=](auto d, int x) {
    const auto load = [&](int c) { return saturate(d, hn::LoadU(d, pixels[c] + x)); };
    const auto alpha = load(3);
    const auto one = hn::Set(d, 1.0f);
    if (hn::AllTrue(d, alpha == one)) {  // What the rest comes to, without its divisions.
      for (int c = 0; c < 3; ++c) hn::StoreU(encode ? to_srgb(d, load(c)) : load(c), d, pixels[c] + x);
      return hn::StoreU(one, d, pixels[3] + x);
    }
    const auto share =
        hn::IfThenElse(alpha == hn::Zero(d), one, light != nullptr ? hn::LoadU(d, light + x) : hn::Zero(d));
    const auto toward = [&](auto as_light) {
      return hn::IfThenElse(share == one, as_light, mix(alpha, as_light, share));
    };
    const auto coverage = toward(one);
    const auto shown = [&](int c) {
      const auto v = divided(d, load(c), coverage);
      return encode ? to_srgb(d, v) : v;
    };
    const auto r = shown(0), g = shown(1), b = shown(2);
    const auto raised = toward(hn::Max(alpha, saturate(d, hn::Max(r, hn::Max(g, b))) * coverage));
    const auto divisor = divided(d, raised, coverage);
    hn::StoreU(divided(d, r, divisor), d, pixels[0] + x);
    hn::StoreU(divided(d, g, divisor), d, pixels[1] + x);
    hn::StoreU(divided(d, b, divisor), d, pixels[2] + x);
    hn::StoreU(raised, d, pixels[3] + x);
  });
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(encode_srgb);
void encode_srgb(float* row, int count) { HWY_DYNAMIC_DISPATCH(encode_srgb)(row, count); }

HWY_EXPORT(decode_srgb);
void decode_srgb(float* row, int count) { HWY_DYNAMIC_DISPATCH(decode_srgb)(row, count); }

HWY_EXPORT(raise_to_power);
void raise_to_power(float* row, float exponent, int count) {
  HWY_DYNAMIC_DISPATCH(raise_to_power)(row, exponent, count);
}

HWY_EXPORT(mix_channels);
void mix_channels(const std::array<float, 9>& matrix, const std::array<float*, 3>& rgb, int count) {
  HWY_DYNAMIC_DISPATCH(mix_channels)(matrix, rgb, count);
}

HWY_EXPORT(straighten);
void straighten(const RgbaRow& pixels, const float* light, bool encode, int count) {
  HWY_DYNAMIC_DISPATCH(straighten)(pixels, light, encode, count);
}

namespace {

/// Looks no more than two pixels away: the middle of a large hole becomes 0.
float mean_of_neighbours(const Plane& plane, int x, int y) {
  for (int radius = 1; radius <= 2; ++radius) {
    const Box around = intersect(Box{x, y, x + 1, y + 1}.grown(radius), plane.box());
    double sum = 0;
    int found = 0;
    for (int v = around.y0; v < around.y1; ++v) {
      for (int u = around.x0; u < around.x1; ++u) {
        if (!std::isfinite(*plane.at(u, v))) continue;
        sum += *plane.at(u, v);
        ++found;
      }
    }
    if (found > 0) return static_cast<float>(sum / found);
  }
  return 0;
}

}  // namespace

std::int64_t replace_non_finite(Plane& plane) {
  struct Repair {
    float* pixel;
    float value;
  };
  const Box& box = plane.box();
  const auto repairs = collect_rows<Repair>(box, [&](int y, auto& found) {
    if (all_finite(plane.row(y), box.width())) return;
    for (int x = box.x0; x < box.x1; ++x) {
      if (!std::isfinite(*plane.at(x, y))) found.push_back({plane.at(x, y), mean_of_neighbours(plane, x, y)});
    }
  });
  for (const Repair& repair : repairs) *repair.pixel = repair.value;
  return std::ssize(repairs);
}

}  // namespace limn::kernels
#endif
