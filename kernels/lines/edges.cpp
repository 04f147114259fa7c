#include "kernels/lines/edges.h"

#include "kernels/surface/surface.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lines/edges.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

void sobel_row(const NineTaps& taps, bool as_published, float* out, int count) {
  const float* right = as_published ? taps[0][1] : taps[1][2];
  for_each_vector(count, [=](auto d, int x) {
    const auto tap = [&](int row, int column) { return hn::LoadU(d, taps[row][column] + x); };
    const auto rising = tap(0, 2) - tap(2, 0), falling = tap(2, 2) - tap(0, 0);
    const auto across = hn::LoadU(d, right + x) - tap(1, 0), up = tap(0, 1) - tap(2, 1);
    const auto edge = hn::Abs(rising + falling + (across + across)) + hn::Abs(rising - falling + (up + up));
    hn::StoreU(as_published ? edge : saturate(d, edge), d, out + x);
  });
}

using Normals = SurfaceTest::Normals;

void roberts_row(const CrossRows& corners, const SurfaceTest& test, float* edge, int count) {
  constexpr int fetched_ahead = 256;
  for_each_vector(count, [=](auto d, int x) {
    // The lower row is new to the cache, and the CPU does not fetch so many planes ahead by itself.
    for (const float* row : {corners[1].depth, corners[1].normal[0], corners[1].normal[1], corners[1].normal[2]}) {
      if (row != nullptr) __builtin_prefetch(row + x + fetched_ahead);
    }
    const auto differ = [&](const SurfaceRow& a, const SurfaceRow& b) HWY_ATTR {
      const auto gap = [&](int c)
                           HWY_ATTR { return hn::Abs(hn::LoadU(d, a.normal[c] + x) - hn::LoadU(d, b.normal[c] + x)); };
      const auto sensitivity = hn::Set(d, test.normal_sensitivity), tenth = hn::Set(d, 0.1f);
      auto differs = hn::FirstN(d, 0);
      if (test.normals == Normals::world) {
        const auto dx = gap(0) * sensitivity, dy = gap(1) * sensitivity, dz = gap(2) * sensitivity;
        differs = dx * dx + dy * dy + dz * dz >= hn::Set(d, 0.71108f * 0.71108f);
      } else if (test.normals != Normals::none) {
        const auto du = gap(0) * sensitivity, dv = gap(1) * sensitivity;
        differs = (test.normals == Normals::packed ? du + dv : du - dv) >= tenth;
        if (a.normal[2] != nullptr) differs = hn::Or(differs, gap(2) > tenth);
      }
      if (a.depth == nullptr) return differs;
      const auto za = hn::LoadU(d, a.depth + x), zb = hn::LoadU(d, b.depth + x), sky = hn::Set(d, background_depth);
      differs = hn::Or(differs, hn::Abs(za - zb) * hn::Set(d, test.depth_sensitivity) >= tenth * za);
      return hn::AndNot(hn::And(za == sky, zb == sky), hn::Or(differs, hn::Or(za == sky, zb == sky)));
    };
    const auto is_edge = hn::Or(differ(corners[0], corners[1]), differ(corners[2], corners[3]));
    hn::StoreU(hn::IfThenElseZero(is_edge, hn::Set(d, 1.0f)), d, edge + x);
  });
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(sobel_row);
void sobel_row(const NineTaps& taps, bool as_published, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(sobel_row)(taps, as_published, out, count);
}

HWY_EXPORT(roberts_row);
void roberts_row(const CrossRows& corners, const SurfaceTest& test, float* edge, int count) {
  HWY_DYNAMIC_DISPATCH(roberts_row)(corners, test, edge, count);
}

}  // namespace limn::kernels
#endif
