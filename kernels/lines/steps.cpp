// On a plane, the relief rises by the same amount from each pixel to the next, and at a fold the rise lies between
// those on its two sides. So a step is a rise that lies outside the range of its two neighbours, and its size is by how
// much. Anti-aliased depth spreads a step over three rises, and the steepest of them is then compared with those two
// away.
#include "kernels/lines/steps.h"

#include "kernels/image/parallel.h"
#include "kernels/image/search.h"
#include "kernels/lines/linking.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lines/steps.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

/// How far `rise` is outside the range of two others, or less than 0. Between two steps the same way, a flat pixel is
/// outside too, but is no step itself: so it is never more than the rise.
HWY_INLINE auto excess_over(auto rise, auto a, auto b) {
  return hn::Min(hn::Max(rise - hn::Max(a, b), hn::Min(a, b) - rise), hn::Abs(rise));
}

/// The step from each pixel to the one `next` floats on, as a multiple of the larger of their limits; 0 if it is none.
void step_evidence(const float* heights, std::ptrdiff_t next, const std::array<const float*, 2>& limits,
                   float background, float* out, int count) {
  // Of its rise, a step must be this much, or it is only the steepest part of a slope.
  constexpr float least_sharp_share = 0.4f, least_spread_share = 0.7f;
  constexpr float spread_weight = 0.5f;  // A narrow face spreads a step as anti-aliasing does.
  for_each_vector(count, [&](auto d, int i) {
    const auto height = [&](int steps) { return hn::LoadU(d, heights + i + steps * next); };
    const auto rise_at = [&](int steps) { return height(steps + 1) - height(steps); };
    const auto before = rise_at(-1), rise = rise_at(0), after = rise_at(1), zero = hn::Zero(d);
    const auto sharp = excess_over(rise, before, after), spread = excess_over(rise, rise_at(-2), rise_at(2));
    const auto is_steepest = hn::Or(hn::And(rise > hn::Max(before, zero), rise >= after),
                                    hn::And(rise < hn::Min(before, zero), rise <= after));
    const auto is_spread = hn::And(is_steepest, spread > hn::Abs(rise) * hn::Set(d, least_spread_share));
    const auto step = hn::Max(hn::IfThenElseZero(sharp > hn::Abs(rise) * hn::Set(d, least_sharp_share), sharp),
                              hn::IfThenElseZero(is_spread, spread * hn::Set(d, spread_weight)));
    const auto limit = hn::Max(hn::LoadU(d, limits[0] + i), hn::LoadU(d, limits[1] + i));
    const auto sky = hn::Set(d, background), ample = hn::Set(d, ample_evidence);
    const auto evidence = hn::IfThenElseZero(step > limit * hn::Set(d, weakest_evidence), hn::Min(step / limit, ample));
    hn::StoreU(hn::IfThenElse(hn::Xor(height(0) == sky, height(1) == sky), ample, evidence), d, out + i);
  });
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(step_evidence);

namespace {

/// Anti-aliasing, or a narrow face, shares a step among three rises, and their centroid is its place.
void place_by_depth(const Depth& depth, Crossing& crossing) {
  std::array<float, 6> z{};
  for (int k = 0; k < 6; ++k) z[k] = depth.z.clamped(crossing.pixel(k - 2).x, crossing.pixel(k - 2).y);
  std::array<float, 5> rises{};
  for (int k = 0; k < 5; ++k) rises[k] = z[k + 1] - z[k];
  const auto share = [&](float rise, float slope) {
    const float step = rises[2] - slope;
    return step != 0 && (rise > slope) == (rises[2] > 0) ? std::clamp((rise - slope) / step, 0.0f, 1.0f) : 0;
  };
  const float before = share(rises[1], rises[0]), after = share(rises[3], rises[4]);
  crossing.at += (after - before) / (before + 1 + after);
}

}  // namespace

Strokes trace_steps(const Relief& relief, float share) {
  const Box& box = relief.box();
  const Depth& depth = relief.depth();
  const auto crossings = collect_rows<Crossing>(box, [&](int y, auto& found) {
    Plane rows = Plane::scratch(box.width(), 3);
    float* evidence = rows.row(2);
    for (const int k : {0, 1}) relief.least_rises(y + k, share, rows.row(k));
    for (const bool down : {false, true}) {
      if (down && y + 1 == box.y1) break;
      const int count = box.width() - (down ? 0 : 1);
      HWY_DYNAMIC_DISPATCH(step_evidence)
      (relief.at(box.x0, y), down ? relief.stride() : 1, {rows.row(0), down ? rows.row(1) : rows.row(0) + 1},
       relief.background(), evidence, count);
      for_each_nonzero(evidence, count, [&](int i) {
        Crossing crossing{{box.x0 + i, y}, down};
        const Pixel second = crossing.pixel(1);
        // Where the background is mingled with a surface, its edge is as uncertain as any other step.
        if (std::max(depth.uncertainty_at(box.x0 + i, y), depth.uncertainty_at(second.x, second.y)) >= background_depth)
          return;
        crossing.evidence = evidence[i];
        place_by_depth(depth, crossing);
        found.push_back(crossing);
      });
    }
  });
  return link_crossings(crossings, box, longest_gap);
}

}  // namespace limn::kernels
#endif
