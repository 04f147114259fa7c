#pragma once

#include "kernels/filter/resample.h"

namespace limn::kernels {

/// An image that may be stored smaller than it is drawn.
struct SoftImage {
  Plane plane;
  Box limits;
  Mapping from_pixels;  ///< Where full-size pixels lie in `plane`.
  Filter filter = Filter::bilinear;

  View view() const { return plane.view(limits); }
  Resampler enlarger(const Box& region) const { return {filter, from_pixels, region}; }
  /// The full-size pixels that may be other than zero.
  Box extent() const {
    if (from_pixels == Mapping{}) return plane.box();
    return from_pixels.inverse().beneath(plane.box().grown(filter == Filter::spline ? 2 : 1));
  }
};

/// A Gaussian blur, within 0.002 of the exact one on a 0..1 image. Wide ones are made on a reduced copy, so the
/// cost stops growing with sigma. Sizes are in pixel heights, and `aspect` is a pixel's width over its height.
SoftImage gaussian_blur(const View& source, double sigma, double aspect = 1);

/// A glow's falloff: three Gaussians, each half as wide as the last, of which the widest has a sigma of a third of
/// the radius. It keeps the light's total, and costs no more as the radius grows.
SoftImage bloom(const View& source, double radius, double aspect = 1);

/// A lens's falloff: as distance to the power -falloff, from a few pixels out to about a third of the radius, where it
/// dies away as bloom does. It keeps the light's total too.
SoftImage power_bloom(const View& source, double radius, double falloff, double aspect = 1);

}  // namespace limn::kernels
