#include "kernels/gaussian.h"

#include <cmath>

#include "kernels/convolve.h"

namespace limn::kernels {

SoftImage gaussian_blur(const View& source, double sigma) {
  constexpr double sigmas_per_texel = 1.75;  // Any coarser, and aliasing nears the promised error.
  const double factor = std::floor(sigma / sigmas_per_texel);
  if (factor < 2) {
    const Taps taps = gaussian_taps(sigma);
    return {convolve(source, taps, taps), source.limits, {}, Filter::bilinear};
  }
  // Three texels past the border the reduced image is constant, so clamping there equals clamping the source.
  const Mapping to_pixels{{factor, 1.0 * source.limits.x0}, {factor, 1.0 * source.limits.y0}};
  const Mapping from_pixels = to_pixels.inverse();
  const Box padded = from_pixels.beneath(source.limits).grown(3);
  const Plane small =
      resample(source, Filter::spline, to_pixels, intersect(from_pixels.beneath(source.box).grown(3), padded));
  // Each of the two splines adds a third of a squared texel to the variance.
  const Taps taps = gaussian_taps(std::sqrt(sigma * sigma / (factor * factor) - 2.0 / 3));
  return {convolve(small.view(padded), taps, taps), padded, from_pixels, Filter::spline};
}

}  // namespace limn::kernels
