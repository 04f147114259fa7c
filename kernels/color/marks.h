#pragma once

#include <array>
#include <cstdint>

/// Marks on paper: hatching, halftone dots, a pencil's grain, and the noise that makes them look drawn.
namespace limn::kernels {

/// Smooth noise from -1 to 1, which takes a new value at each whole point.
float value_noise(const std::array<double, 3>& at, std::uint32_t seed);

/// Takes up to `grain` of the ink from a row that starts at pixel (x, y), where a pencil would miss the hollows of the
/// paper. These are `size` pixels apart.
void add_grain(float* ink, int x, int y, float size, float grain, std::uint32_t seed, int count);

enum class MarkStyle { lines, cross, dots };

/// Where a row of pixels lies among the marks, in units of their spacing.
struct MarkRows {
  const float *across, *along;
  const float* pixel;  ///< A pixel's size. Above 0.
};

struct MarkHand {
  float wobble = 0;    ///< How far a mark may stray, in spacings.
  float pressure = 0;  ///< How much of its weight a mark may gain or lose along its way.
  std::uint32_t seed = 0;
};

/// The coverage of anti-aliased marks, whose mean is `share`: from 0, which leaves no ink, to 1, which leaves no paper.
void draw_marks(MarkStyle style, const MarkRows& place, const MarkHand& hand, const float* share, float* out,
                int count);

}  // namespace limn::kernels
