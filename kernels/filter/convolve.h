#pragma once

#include <array>

#include "kernels/image/plane.h"
#include "kernels/image/sample.h"

namespace limn::kernels {

/// The centre's weight, then those of the three taps on each side.
using SevenTapWeights = std::array<float, 4>;
inline constexpr SevenTapWeights soft_weights{0.40f, 0.15f, 0.10f, 0.05f};
inline constexpr SevenTapWeights glow_weights{0.30f, 0.20f, 0.10f, 0.05f};

/// The mildest smoothing, which leaves apart two peaks that lie three pixels from each other.
inline const Taps tent_taps{{-1, 0.25f}, {0, 0.5f}, {1, 0.25f}};

/// The shaders' seven bilinear samples, `step` pixels apart, as whole-pixel taps.
Taps seven_taps(const SevenTapWeights& weights, double step, float gain = 1);
/// A Gaussian sampled at pixel centres, cut at four sigma, that sums to 1.
Taps gaussian_taps(double sigma);
/// How far the farthest tap reads.
int reach(const Taps& taps);

/// A separable filter in one pass over memory. The result covers the source's box plus the reach, within its limits.
Plane convolve(const View& source, const Taps& across, const Taps& down);

/// Each pixel's largest value within a square of that radius.
Plane dilate(const View& source, int radius);

}  // namespace limn::kernels
