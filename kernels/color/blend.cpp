#include "kernels/color/blend.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/blend.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

HWY_INLINE auto load_scaled(auto d, const float* row, float gain, int x) {
  return row != nullptr ? hn::LoadU(d, row + x) * hn::Set(d, gain) : hn::Set(d, gain);
}

void paint(const RgbaRow& target, const ColorRow& top, const float* amount, float opacity, int count) {
  for_each_vector(count, [=](auto d, int x) {
    const auto share = load_scaled(d, amount, opacity, x);
    const auto untouched = share == hn::Zero(d);
    if (hn::AllTrue(d, untouched)) return;  // Most of a frame has no line, and need not be fetched from memory.
    for (int c = 0; c < 4; ++c) {
      if (target[c] == nullptr) continue;
      const auto base = hn::LoadU(d, target[c] + x), over = load_scaled(d, top.rows[c], top.gains[c], x);
      const auto mixed = hn::IfThenElse(untouched, base, mix(base, over, share));
      hn::StoreU(hn::IfThenElse(share == hn::Set(d, 1.0f), over, mixed), d,
                 target[c] + x);  // No trace of a bright base.
    }
  });
}

void add_light(const RgbaRow& target, const ColorRow& light, const float* amount, float opacity, int count) {
  for_each_vector(count, [=](auto d, int x) {
    const auto share = load_scaled(d, amount, 1, x);
    const auto dark = share == hn::Zero(d);
    if (hn::AllTrue(d, dark)) return;
    for (int c = 0; c < 3; ++c) {
      const auto base = hn::LoadU(d, target[c] + x), color = load_scaled(d, light.rows[c], light.gains[c] * opacity, x);
      hn::StoreU(hn::IfThenElse(dark, base, base + share * color), d, target[c] + x);
    }
  });
}

void add_glow(const RgbaRow& target, const ColorRow& light, float opacity, int count) {
  for_each_vector(count, [=](auto d, int x) {
    const auto lit = [&](int c) { return hn::LoadU(d, light.rows[c] + x) * hn::Set(d, light.gains[c]); };
    const auto a = saturate(d, lit(3)), share = hn::Set(d, opacity);
    for (int c = 0; c < 3; ++c) {
      const auto base = hn::LoadU(d, target[c] + x);
      hn::StoreU(base + (lit(c) - base * a * saturate(d, base - a)) * share, d, target[c] + x);
    }
    hn::StoreU(mix(hn::LoadU(d, target[3] + x), hn::Set(d, 1.0f), a * share), d, target[3] + x);
  });
}

void blend(Blend mode, const RgbaRow& target, const ColorRow& top, const float* amount, float gain, float opacity,
           int count) {
  for_each_vector(count, [=](auto d, int x) {
    const auto one = hn::Set(d, 1.0f), share = load_scaled(d, amount, gain, x);
    const auto lit = [&](int c) { return load_scaled(d, top.rows[c], top.gains[c], x) * share; };
    const auto k = top.gains[3] != 0 ? lit(3) : hn::Max(lit(0), hn::Max(lit(1), lit(2)));
    const auto limit = one / hn::Max(k, one), rest = one - hn::Min(k, one);
    const auto blended = [&](int c, auto base) {
      if (mode == Blend::add) return base + lit(c);
      if (mode == Blend::screen) return base + (lit(c) - saturate(d, base) * saturate(d, lit(c)));
      if (mode == Blend::multiply) return base * (rest + lit(c) * limit);
      return base * rest + (c < 3 ? lit(c) : k) * limit;
    };
    for (int c = 0; c < (mode == Blend::over ? 4 : 3); ++c) {
      const auto base = hn::LoadU(d, target[c] + x), result = blended(c, base);
      hn::StoreU(opacity == 1 ? result : mix(base, result, hn::Set(d, opacity)), d, target[c] + x);
    }
  });
}

void accumulate(const RgbaRow& sum, float* total, const ColorRow& top, const float* amount, float opacity, bool over,
                int count) {
  for_each_vector(count, [=](auto d, int x) {
    const auto share = load_scaled(d, amount, opacity, x);
    const auto untouched = share == hn::Zero(d);
    if (hn::AllTrue(d, untouched)) return;
    const auto kept = over ? hn::Set(d, 1.0f) - share : hn::Set(d, 1.0f);
    for (int c = 0; c < 4; ++c) {
      const auto base = hn::LoadU(d, sum[c] + x), added = load_scaled(d, top.rows[c], top.gains[c], x) * share;
      hn::StoreU(hn::IfThenElse(untouched, base, base * kept + added), d, sum[c] + x);
    }
    hn::StoreU(hn::LoadU(d, total + x) * kept + share, d, total + x);
  });
}

void average(const RgbaRow& sum, float* total, float most, int count) {
  for_each_vector(count, [=](auto d, int x) {
    const auto weight = hn::LoadU(d, total + x);
    const auto none = weight == hn::Zero(d);
    if (hn::AllTrue(d, none)) return;
    const auto divisor = hn::IfThenElse(none, hn::Set(d, 1.0f), weight);
    for (float* row : sum) hn::StoreU(hn::LoadU(d, row + x) / divisor, d, row + x);
    hn::StoreU(hn::Min(weight, hn::Set(d, most)), d, total + x);
  });
}

void mark_rises(const float* before, const float* after, float* marks, int count) {
  const auto mark = [](auto d, auto a, auto b, auto marked) {
    constexpr float visible = 1e-4f;  // A third of the darkest level of 8-bit sRGB.
    return hn::IfThenElse(b - a > hn::Set(d, visible), hn::Set(d, 1.0f), marked);
  };
  map_row(marks, count, mark, before, after, marks);
}

void threshold_gate(const float* peak, float threshold, float* out, int count) {
  const float knee = std::max(threshold / 4, 1e-6f);
  map_row(
      out, count, [=](auto d, auto v) { return saturate(d, (v - hn::Set(d, threshold)) / hn::Set(d, knee)); }, peak);
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(paint);
void paint(const RgbaRow& target, const ColorRow& top, const float* amount, float opacity, int count) {
  HWY_DYNAMIC_DISPATCH(paint)(target, top, amount, opacity, count);
}

HWY_EXPORT(add_light);
void add_light(const RgbaRow& target, const ColorRow& light, const float* amount, float opacity, int count) {
  HWY_DYNAMIC_DISPATCH(add_light)(target, light, amount, opacity, count);
}

HWY_EXPORT(add_glow);
void add_glow(const RgbaRow& target, const ColorRow& light, float opacity, int count) {
  assert(std::count(light.rows.begin(), light.rows.end(), nullptr) == 0);
  HWY_DYNAMIC_DISPATCH(add_glow)(target, light, opacity, count);
}

HWY_EXPORT(blend);
void blend(Blend mode, const RgbaRow& target, const ColorRow& top, const float* amount, float gain, float opacity,
           int count) {
  HWY_DYNAMIC_DISPATCH(blend)(mode, target, top, amount, gain, opacity, count);
}

HWY_EXPORT(accumulate);
void accumulate(const RgbaRow& sum, float* total, const ColorRow& top, const float* amount, float opacity, bool over,
                int count) {
  HWY_DYNAMIC_DISPATCH(accumulate)(sum, total, top, amount, opacity, over, count);
}

HWY_EXPORT(average);
void average(const RgbaRow& sum, float* total, float most, int count) {
  HWY_DYNAMIC_DISPATCH(average)(sum, total, most, count);
}

HWY_EXPORT(mark_rises);
void mark_rises(const float* before, const float* after, float* marks, int count) {
  HWY_DYNAMIC_DISPATCH(mark_rises)(before, after, marks, count);
}

HWY_EXPORT(threshold_gate);
void threshold_gate(const float* peak, float threshold, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(threshold_gate)(peak, threshold, out, count);
}

}  // namespace limn::kernels
#endif
