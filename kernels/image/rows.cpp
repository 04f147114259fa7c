#include "kernels/image/rows.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

void weighted_sum(std::span<const WeightedRow> terms, float* out, int count) {
  if (terms.empty()) {
    std::fill_n(out, count, 0.0f);
    return;
  }
  const WeightedRow first = terms.front();
  const auto rest = terms.subspan(1);
  const hn::ScalableTag<float> full;
  const int lanes = static_cast<int>(hn::Lanes(full));
  const auto term = [&](auto d, const WeightedRow& from, int x) {
    return hn::Set(d, from.weight) * hn::LoadU(d, from.row + x);
  };
  int done = 0;
  for (; done + 4 * lanes <= count; done += 4 * lanes) {  // Four sums at once hide the latency of each addition.
    const int x0 = done, x1 = x0 + lanes, x2 = x1 + lanes, x3 = x2 + lanes;
    auto s0 = term(full, first, x0), s1 = term(full, first, x1), s2 = term(full, first, x2), s3 = term(full, first, x3);
    for (const WeightedRow& next : rest) {
      s0 += term(full, next, x0);
      s1 += term(full, next, x1);
      s2 += term(full, next, x2);
      s3 += term(full, next, x3);
    }
    hn::StoreU(s0, full, out + x0);
    hn::StoreU(s1, full, out + x1);
    hn::StoreU(s2, full, out + x2);
    hn::StoreU(s3, full, out + x3);
  }
  const auto sum_at = [&](auto d, int x) {
    auto sum = term(d, first, x);
    for (const WeightedRow& next : rest) sum += term(d, next, x);
    hn::StoreU(sum, d, out + x);
  };
  if (count < lanes) return for_each_vector(count, sum_at);
  for (; done < count; done += lanes) sum_at(full, std::min(done, count - lanes));  // The last vector overlaps.
}

void multiply(const float* a, const float* b, float scale, float* out, int count) {
  map_row(
      out, count, [=](auto d, auto u, auto v) { return u * v * hn::Set(d, scale); }, a, b);
}

void divide(const float* a, const float* b, float* out, int count) {
  map_row(
      out, count, [](auto d, auto u, auto v) { return hn::IfThenZeroElse(v == hn::Zero(d), u / v); }, a, b);
}

void hold_out(const float* a, const float* b, float* out, int count) {
  map_row(
      out, count, [](auto d, auto u, auto v) { return u * (hn::Set(d, 1.0f) - v); }, a, b);
}

void add_scaled(const float* a, const float* b, float scale, float* out, int count) {
  map_row(
      out, count, [=](auto d, auto u, auto v) { return u + v * hn::Set(d, scale); }, a, b);
}

void scale_and_offset(const float* a, float scale, float offset, float* out, int count) {
  map_row(
      out, count, [=](auto d, auto u) { return u * hn::Set(d, scale) + hn::Set(d, offset); }, a);
}

void add_product(const float* a, const float* b, float scale, float* out, int count) {
  map_row(
      out, count, [=](auto d, auto sum, auto u, auto v) { return sum + u * v * hn::Set(d, scale); }, out, a, b);
}

void limit_to_rest(const float* a, const float* b, float* out, int count) {
  map_row(
      out, count, [](auto d, auto u, auto v) { return hn::Min(u, hn::Set(d, 1.0f) - v); }, a, b);
}

void maximum(const float* a, const float* b, float* out, int count) {
  map_row(
      out, count, [](auto /*d*/, auto u, auto v) { return hn::Max(u, v); }, a, b);
}

void square_root(const float* a, float* out, int count) {
  map_row(
      out, count, [](auto d, auto u) { return hn::Sqrt(hn::Max(u, hn::Zero(d))); }, a);
}

void saturate_row(const float* a, float* out, int count) {
  map_row(
      out, count, [](auto d, auto u) { return saturate(d, hn::IfThenElseZero(u > hn::Zero(d), u)); }, a);
}

void step(const float* a, float edge, float* out, int count) {
  map_row(
      out, count, [=](auto d, auto u) { return hn::IfThenElseZero(u >= hn::Set(d, edge), hn::Set(d, 1.0f)); }, a);
}

void round_to_8_bits(const float* a, float* out, int count) {
  const auto stored = [](auto d, auto u) {
    const auto levels = hn::Set(d, 255.0f);
    return nearest_whole(d, saturate(d, u) * levels) / levels;
  };
  map_row(out, count, stored, a);
}

bool all_finite(const float* a, int count) {
  bool finite = true;
  for_each_vector(count, [&](auto d, int x) { finite &= hn::AllTrue(d, hn::IsFinite(hn::LoadU(d, a + x))); });
  return finite;
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(weighted_sum);
void weighted_sum(std::span<const WeightedRow> terms, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(weighted_sum)(terms, out, count);
}

HWY_EXPORT(multiply);
void multiply(const float* a, const float* b, float scale, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, scale, out, count);
}

HWY_EXPORT(divide);
void divide(const float* a, const float* b, float* out, int count) { HWY_DYNAMIC_DISPATCH(divide)(a, b, out, count); }

HWY_EXPORT(hold_out);
void hold_out(const float* a, const float* b, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(hold_out)(a, b, out, count);
}

HWY_EXPORT(add_scaled);
void add_scaled(const float* a, const float* b, float scale, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(a, b, scale, out, count);
}

HWY_EXPORT(scale_and_offset);
void scale_and_offset(const float* a, float scale, float offset, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(scale_and_offset)(a, scale, offset, out, count);
}

HWY_EXPORT(add_product);
void add_product(const float* a, const float* b, float scale, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(add_product)(a, b, scale, out, count);
}

HWY_EXPORT(limit_to_rest);
void limit_to_rest(const float* a, const float* b, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(limit_to_rest)(a, b, out, count);
}

HWY_EXPORT(maximum);
void maximum(const float* a, const float* b, float* out, int count) { HWY_DYNAMIC_DISPATCH(maximum)(a, b, out, count); }

HWY_EXPORT(square_root);
void square_root(const float* a, float* out, int count) { HWY_DYNAMIC_DISPATCH(square_root)(a, out, count); }

HWY_EXPORT(saturate_row);
void saturate_row(const float* a, float* out, int count) { HWY_DYNAMIC_DISPATCH(saturate_row)(a, out, count); }

HWY_EXPORT(step);
void step(const float* a, float edge, float* out, int count) { HWY_DYNAMIC_DISPATCH(step)(a, edge, out, count); }

HWY_EXPORT(round_to_8_bits);
void round_to_8_bits(const float* a, float* out, int count) { HWY_DYNAMIC_DISPATCH(round_to_8_bits)(a, out, count); }

HWY_EXPORT(all_finite);
bool all_finite(const float* a, int count) { return HWY_DYNAMIC_DISPATCH(all_finite)(a, count); }

}  // namespace limn::kernels
#endif
