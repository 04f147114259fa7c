#pragma once

#include "core/compare/comparison.h"
#include "core/compare/picture.h"

namespace limn::compare {

using Color = std::array<float, 3>;

/// From no error to the largest, evenly spaced and ever lighter.
inline constexpr std::array<Color, 6> heat_ramp{{{0, 0, 0},
                                                 {0.33f, 0.08f, 0.48f},
                                                 {0.68f, 0.15f, 0.45f},
                                                 {0.93f, 0.36f, 0.20f},
                                                 {0.99f, 0.70f, 0.18f},
                                                 {1, 1, 0.80f}}};
/// Errors rise from this place on the ramp, by their square root, so that the smallest are plain to see.
inline constexpr float faintest_error = 0.2f;
inline constexpr Color unmatched_color{0, 1, 1};              ///< A NaN, infinity or ID that differs.
inline constexpr Color tolerated_color{0.05f, 0.16f, 0.30f};  ///< A difference within the tolerance, or forgiven.
inline constexpr Color ignored_color{0.25f, 0.25f, 0.25f};

struct HeatMap {
  Picture picture;
  float top;  ///< What the end of the ramp stands for.
};

/// Shows FLIP from 0 to 1 if it was measured, and otherwise the errors up to the largest. A pixel of the picture
/// is the worst of `reduction` squared. The comparison has figures. An empty `region` is all of it.
HeatMap draw_heat_map(const Comparison& comparison, const Criteria& criteria, int reduction = 1,
                      const kernels::Box& region = {});

}  // namespace limn::compare
