// Lines are a pulse train whose duty is the share of ink, integrated exactly over the pixel. Cross-hatching splits the
// share between two such trains, and a dot is a disc with the share's area. Noise is hashed from whole coordinates, so
// that it needs no table and is the same on any machine.
#include "kernels/color/marks.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/marks.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

#ifndef LIMN_KERNELS_COLOR_MARKS_SHARED
#define LIMN_KERNELS_COLOR_MARKS_SHARED
namespace limn::kernels {
namespace {

/// Odd numbers with well mixed bits: one for each axis and for the seed, and one that stirs their sum.
constexpr std::array<std::uint32_t, 4> noise_keys{0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f};
constexpr std::uint32_t noise_stir = 0x2c1b3c6d;

}  // namespace
}  // namespace limn::kernels
#endif

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

/// value_noise where z is 0.
HWY_INLINE auto flat_noise(auto d, auto x, auto y, std::uint32_t seed) {
  const hn::RebindToSigned<decltype(d)> di;
  const hn::RebindToUnsigned<decltype(d)> du;
  const auto left = nearest_whole(d, x - hn::Set(d, 0.5f)), top = nearest_whole(d, y - hn::Set(d, 0.5f));
  const auto key = [&](auto whole, int axis)
                       HWY_ATTR { return hn::BitCast(du, hn::ConvertTo(di, whole)) * hn::Set(du, noise_keys[axis]); };
  const auto first = key(left, 0) + key(top, 1) + hn::Set(du, seed * noise_keys[3]);
  const auto corner = [&](std::uint32_t step) HWY_ATTR {
    auto bits = first + hn::Set(du, step);
    bits = (bits ^ hn::ShiftRight<15>(bits)) * hn::Set(du, noise_stir);
    bits = (bits ^ hn::ShiftRight<13>(bits)) * hn::Set(du, noise_stir);
    return hn::ConvertTo(d, hn::ShiftRight<8>(hn::BitCast(di, bits)));
  };
  const auto eased = [&](auto t) HWY_ATTR { return t * t * (hn::Set(d, 3.0f) - t - t); };
  const auto u = eased(x - left), v = eased(y - top);
  const auto upper = mix(corner(0), corner(noise_keys[0]), u);
  return mix(upper, mix(corner(noise_keys[1]), corner(noise_keys[0] + noise_keys[1]), u), v) * hn::Set(d, 0x1p-23f);
}

void add_grain(float* ink, int x0, int y, float size, float grain, std::uint32_t seed, int count) {
  for_each_vector(count, [&](auto d, int x) HWY_ATTR {
    const auto value = hn::LoadU(d, ink + x);
    if (hn::AllTrue(d, value == hn::Zero(d))) return;
    // The grid is turned, so that it does not beat against the pixels.
    const auto across = hn::Iota(d, static_cast<float>(x0 + x)), down = hn::Set(d, static_cast<float>(y));
    const auto cosine = hn::Set(d, 0.87f / size), sine = hn::Set(d, 0.49f / size);
    const auto height = flat_noise(d, across * cosine + down * sine, down * cosine - across * sine, seed);
    hn::StoreU(value - value * saturate(d, height + hn::Set(d, 0.45f)) * hn::Set(d, grain), d, ink + x);
  });
}

HWY_INLINE auto line_marks(auto d, auto across, auto along, auto pixel, auto share, const MarkHand& hand) {
  const auto half = hn::Set(d, 0.5f);
  if (hand.wobble > 0) {
    const auto stray = flat_noise(d, across * hn::Set(d, 0.45f), along * hn::Set(d, 0.14f), hand.seed);
    across = across + stray * hn::Set(d, hand.wobble);
  }
  const auto line = nearest_whole(d, across);
  if (hand.pressure > 0) {
    const auto press = flat_noise(d, line, along * hn::Set(d, 0.2f) + line * hn::Set(d, 0.37f), hand.seed + 1);
    share = saturate(d, share + hn::Min(share, hn::Set(d, 1.0f) - share) * press * hn::Set(d, hand.pressure));
  }
  const auto ink_up_to = [&](auto place) HWY_ATTR {
    const auto whole = nearest_whole(d, place);
    return whole * share + hn::Min(hn::Max(place - whole, hn::Neg(share * half)), share * half);
  };
  return (ink_up_to(across - line + pixel * half) - ink_up_to(across - line - pixel * half)) / pixel;
}

HWY_INLINE auto dot_marks(auto d, auto across, auto along, auto pixel, auto share, const MarkHand& hand) {
  const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };
  if (hand.wobble > 0) {
    const auto x = across * all(0.45f), y = along * all(0.45f);
    across = across + flat_noise(d, x, y, hand.seed) * all(hand.wobble);
    along = along + flat_noise(d, x, y, hand.seed + 1) * all(hand.wobble);
  }
  const auto u = across - nearest_whole(d, across), v = along - nearest_whole(d, along);
  constexpr float touching = std::numbers::pi_v<float> / 4;  // From this share on, dots overlap and must grow faster.
  const auto overlap = saturate(d, (share - all(touching)) * all(1 / (1 - touching)));
  const auto square = share * all(std::numbers::inv_pi_v<float>), blur = pixel * pixel * all(1.0f / 12);
  // The soft edge adds to a dot's area. One that would be smaller than a pixel is fainter instead.
  const auto radius = hn::Sqrt(hn::Max(square - blur, blur * all(3))) +
                      overlap * overlap * overlap * overlap * (all(0.15f) + pixel * all(0.6f));
  const auto disc = saturate(d, (radius - hn::Sqrt(u * u + v * v)) / pixel + all(0.5f));
  return disc * saturate(d, square / (blur * all(4)));
}

void draw_marks(MarkStyle style, const MarkRows& place, const MarkHand& hand, const float* shares, float* out,
                int count) {
  const MarkHand second_hand{hand.wobble, hand.pressure, hand.seed + 2};
  const auto formula = [&](auto d, auto u, auto v, auto pixel, auto share) HWY_ATTR {
    const auto one = hn::Set(d, 1.0f);
    if (style == MarkStyle::dots) return dot_marks(d, u, v, pixel, share, hand);
    if (style == MarkStyle::lines) return saturate(d, line_marks(d, u, v, pixel, share, hand));
    // Light tones have one direction alone. The second joins it, and from where it has caught up they are equal.
    const auto first = hn::Max(hn::Min(share, hn::Set(d, 0.3f)), one - hn::Sqrt(one - share));
    const auto second = saturate(d, (share - first) / hn::Max(one - first, hn::Set(d, 1e-6f)));
    return saturate(d,
                    mix(line_marks(d, u, v, pixel, first, hand), one, line_marks(d, v, u, pixel, second, second_hand)));
  };
  map_row(out, count, formula, place.across, place.along, place.pixel, shares);
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(add_grain);
HWY_EXPORT(draw_marks);

float value_noise(const std::array<double, 3>& at, std::uint32_t seed) {
  std::uint32_t first = seed * noise_keys[3];
  std::array<double, 3> eased{};
  for (int axis = 0; axis < 3; ++axis) {
    const double place = std::clamp(at[axis], -1e15, 1e15), whole = std::floor(place), t = place - whole;
    first += static_cast<std::uint32_t>(static_cast<std::int64_t>(whole)) * noise_keys[axis];
    eased[axis] = t * t * (3 - 2 * t);
  }
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    std::uint32_t bits = first;
    double weight = 0x1p-23;
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_next = ((corner >> axis) & 1) != 0;
      bits += is_next ? noise_keys[axis] : 0;
      weight *= is_next ? eased[axis] : 1 - eased[axis];
    }
    bits = (bits ^ (bits >> 15)) * noise_stir;
    bits = (bits ^ (bits >> 13)) * noise_stir;
    sum += weight * (static_cast<std::int32_t>(bits) >> 8);
  }
  return static_cast<float>(sum);
}

void add_grain(float* ink, int x, int y, float size, float grain, std::uint32_t seed, int count) {
  HWY_DYNAMIC_DISPATCH(add_grain)(ink, x, y, size, grain, seed, count);
}

void draw_marks(MarkStyle style, const MarkRows& place, const MarkHand& hand, const float* share, float* out,
                int count) {
  HWY_DYNAMIC_DISPATCH(draw_marks)(style, place, hand, share, out, count);
}

}  // namespace limn::kernels
#endif
