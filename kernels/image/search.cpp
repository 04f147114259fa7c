#include "kernels/image/search.h"

#include <bit>
#include <cstdint>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/search.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

HWY_INLINE void visit_lanes(auto d, auto mask, int x, const auto& visit) {
  if (hn::AllFalse(d, mask)) return;
  std::uint64_t lanes = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&lanes));
  for (; lanes != 0; lanes &= lanes - 1) visit(x + std::countr_zero(lanes));
}

void for_each_change(const FourRows& others, const float* row, int count, const Visitor& visit) {
  for_each_vector(count, [&](auto d, int x) {
    const hn::RebindToSigned<decltype(d)> di;
    const auto here = hn::BitCast(di, hn::LoadU(d, row + x));
    auto changed = hn::Zero(di);
    for (const float* other : others) changed = changed | (here ^ hn::BitCast(di, hn::LoadU(d, other + x)));
    visit_lanes(di, hn::Not(changed == hn::Zero(di)), x, visit);
  });
}

void for_each_run(std::span<const float* const> channels, int count, const std::function<void(int, int)>& visit) {
  int start = 0;
  const auto end_run = [&](int end) { visit(std::exchange(start, end), end); };
  for_each_vector(count - 1, [&](auto d, int x) {
    const hn::RebindToSigned<decltype(d)> di;
    auto changed = hn::Zero(di);
    for (const float* channel : channels)
      changed = changed | hn::BitCast(di, hn::Xor(hn::LoadU(d, channel + x), hn::LoadU(d, channel + x + 1)));
    visit_lanes(di, hn::Not(changed == hn::Zero(di)), x + 1, end_run);
  });
  if (count > 0) end_run(count);
}

void for_each_nonzero(const float* row, int count, const Visitor& visit) {
  for_each_vector(count,
                  [&](auto d, int x) { visit_lanes(d, hn::Not(hn::LoadU(d, row + x) == hn::Zero(d)), x, visit); });
}

bool all_equal(const float* row, float value, int count) {
  bool equal = true;
  for_each_vector(count, [&](auto d, int x) { equal &= hn::AllTrue(d, hn::LoadU(d, row + x) == hn::Set(d, value)); });
  return equal;
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(for_each_change);
void for_each_change(const FourRows& others, const float* row, int count, const Visitor& visit) {
  HWY_DYNAMIC_DISPATCH(for_each_change)(others, row, count, visit);
}

HWY_EXPORT(for_each_run);
void for_each_run(std::span<const float* const> channels, int count, const std::function<void(int, int)>& visit) {
  HWY_DYNAMIC_DISPATCH(for_each_run)(channels, count, visit);
}

HWY_EXPORT(for_each_nonzero);
void for_each_nonzero(const float* row, int count, const Visitor& visit) {
  HWY_DYNAMIC_DISPATCH(for_each_nonzero)(row, count, visit);
}

HWY_EXPORT(all_equal);
bool all_equal(const float* row, float value, int count) { return HWY_DYNAMIC_DISPATCH(all_equal)(row, value, count); }

}  // namespace limn::kernels
#endif
