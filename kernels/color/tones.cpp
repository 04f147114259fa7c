#include "kernels/color/tones.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/color/tones.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

HWY_INLINE auto ramp(auto d, auto value, float from, float to) {
  return saturate(d, (value - hn::Set(d, from)) * hn::Set(d, 1 / (to - from)));
}

void find_matte_surface(const float* albedo, const float* depth, float sky, float* out, int count) {
  for_each_vector(count, [&](auto d, int x) HWY_ATTR {
    auto surface = ramp(d, hn::LoadU(d, albedo + x), 0.001f, 0.004f);
    if (depth != nullptr) surface = hn::IfThenElseZero(hn::LoadU(d, depth + x) < hn::Set(d, sky), surface);
    hn::StoreU(surface, d, out + x);
  });
}

void surface_coverage(const float* surface, const float* least_near, const float* albedo, const float* most_near,
                      float* out, int count) {
  const auto formula = [](auto d, auto own, auto least, auto value, auto most) HWY_ATTR {
    return own * mix(saturate(d, value / hn::Max(most, hn::Set(d, 1e-6f))), hn::Set(d, 1.0f), least);
  };
  map_row(out, count, formula, surface, least_near, albedo, most_near);
}

void reflected_share(const float* brightness, const float* albedo, float full, float* out, int count) {
  const auto formula = [=](auto d, auto seen, auto value) HWY_ATTR {
    return ramp(d, seen * hn::Set(d, 1 / full) - value * hn::Set(d, 1.6f), 0.45f, 0.2f);
  };
  map_row(out, count, formula, brightness, albedo);
}

void normalise_light(const float* light, float dark, float full, float* out, int count) {
  const auto formula = [=](auto d, auto value) HWY_ATTR {
    const auto share = (value - hn::Set(d, dark)) * hn::Set(d, 1 / (full - dark));
    return hn::Min(hn::Max(share, hn::Set(d, -0.25f)), hn::Set(d, 1.25f));
  };
  map_row(out, count, formula, light);
}

void flat_tones(const LightRows& light, std::span<const float> thresholds, float softness, float* out, int count) {
  for_each_vector(count, [&](auto d, int x) HWY_ATTR {
    const auto across = hn::LoadU(d, light.here + x + 1) - hn::LoadU(d, light.here + x - 1);
    const auto down = hn::LoadU(d, light.below + x) - hn::LoadU(d, light.above + x);
    const auto span = hn::Sqrt(across * across + down * down) * hn::Set(d, 0.6f) + hn::Set(d, softness + 0.004f);
    auto passed = hn::Zero(d);
    for (const float threshold : thresholds)
      passed = passed + saturate(d, (hn::LoadU(d, light.here + x) - hn::Set(d, threshold)) / span + hn::Set(d, 0.5f));
    hn::StoreU(passed / hn::Set(d, static_cast<float>(thresholds.size())), d, out + x);
  });
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(find_matte_surface);
HWY_EXPORT(surface_coverage);
HWY_EXPORT(reflected_share);
HWY_EXPORT(normalise_light);
HWY_EXPORT(flat_tones);

void find_matte_surface(const float* albedo, const float* depth, float sky, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(find_matte_surface)(albedo, depth, sky, out, count);
}
void surface_coverage(const float* surface, const float* least_near, const float* albedo, const float* most_near,
                      float* out, int count) {
  HWY_DYNAMIC_DISPATCH(surface_coverage)(surface, least_near, albedo, most_near, out, count);
}
void reflected_share(const float* brightness, const float* albedo, float full, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(reflected_share)(brightness, albedo, full, out, count);
}
void normalise_light(const float* light, float dark, float full, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(normalise_light)(light, dark, full, out, count);
}
void flat_tones(const LightRows& light, std::span<const float> thresholds, float softness, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(flat_tones)(light, thresholds, softness, out, count);
}

}  // namespace limn::kernels
#endif
