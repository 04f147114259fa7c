// An a-trous filter: passes of three taps, 1, 1, 2, 4... pixels apart, in which a neighbour counts for less the more
// its guide differs. The widest pass has just the strength that makes up the variance, so the blur grows without steps.
#include "kernels/filter/cross_bilateral.h"

#include <algorithm>

#include "kernels/image/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/cross_bilateral.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

/// `taps` has the values, the guide and the trust: of the pixels themselves, and then of those to either side.
void cross_bilateral_row(const std::array<const float*, 9>& taps, float strength, float* out, int count) {
  for_each_vector(count, [&](auto d, int x) HWY_ATTR {
    const auto load = [&](int row) HWY_ATTR { return hn::LoadU(d, taps[row] + x); };
    const auto distance = [&](int row) HWY_ATTR {
      const auto apart = hn::Min(hn::Abs(load(row) - load(1)) * hn::Set(d, 1 / guide_tolerance), hn::Set(d, 100.0f));
      return (hn::Set(d, 1.0f) + apart * apart) * (hn::Set(d, 1.0f) + apart * apart);
    };
    // Each weight is one over its distance. Multiplying all three by both distances saves two divisions.
    const auto first = distance(4), second = distance(7), own = (load(2) + hn::Set(d, 1e-4f)) * first * second;
    const auto before = load(5) * second * hn::Set(d, strength), after = load(8) * first * hn::Set(d, strength);
    const auto change = (load(3) - load(0)) * before + (load(6) - load(0)) * after;
    hn::StoreU(load(0) + change / (own + before + after), d, out + x);
  });
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {
namespace {

HWY_EXPORT(cross_bilateral_row);

/// The neighbours are (dx, dy) to either side. One that is outside the box is the pixel itself.
void three_taps(const std::array<const Plane*, 3>& planes, int dx, int dy, float strength, Plane& out) {
  const Box& box = out.box();
  std::array cuts{box.x0, std::min(box.x0 + dx, box.x1), std::max(box.x1 - dx, box.x0), box.x1};
  std::ranges::sort(cuts);
  for_each_row(box, [&](int y) {
    for (int part = 0; part < 3; ++part) {
      const int x = cuts[part], count = cuts[part + 1] - x;
      if (count == 0) continue;
      std::array<const float*, 9> taps{};
      int row = 0;
      for (const int side : {0, -1, 1}) {
        const int way = box.contains(x + side * dx, y + side * dy) ? side : 0;
        for (const Plane* plane : planes) taps[row++] = plane->at(x + way * dx, y + way * dy);
      }
      HWY_DYNAMIC_DISPATCH(cross_bilateral_row)(taps, strength, out.at(x, y), count);
    }
  });
}

}  // namespace

Plane cross_bilateral(Plane values, const Plane& guide, const Plane& trust, double sigma_x, double sigma_y) {
  Plane other(values.box());
  std::array<double, 2> left{sigma_x * sigma_x, sigma_y * sigma_y};
  for (int round = 0; left[0] > 0 || left[1] > 0; ++round) {
    const int step = 1 << std::max(round - 1, 0);
    for (int axis = 0; axis < 2; ++axis) {
      const double variance = std::min(left[axis], 0.5 * step * step);
      if (variance <= 0) continue;
      left[axis] -= variance;
      const auto strength = static_cast<float>(variance / (2 * (1.0 * step * step - variance)));
      three_taps({&values, &guide, &trust}, axis == 0 ? step : 0, axis == 1 ? step : 0, strength, other);
      std::swap(values, other);
    }
  }
  return values;
}

}  // namespace limn::kernels
#endif
