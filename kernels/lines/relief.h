#pragma once

#include "kernels/lines/find_strokes.h"

namespace limn::kernels {

/// A depth pass as heights towards the eye, in which every plane has one slope, however it is seen: 1 / z if z counts
/// from the eye, and else -z.
class Relief {
 public:
  /// Pixels beyond the box that may be read. They repeat the border.
  static constexpr int margin = 3;

  /// `depth` must outlive it.
  Relief(const Depth& depth, const LineCamera& camera);

  const Box& box() const { return depth_.z.box(); }
  const Depth& depth() const { return depth_; }
  const float* at(int x, int y) const { return heights_.at(x, y); }
  std::ptrdiff_t stride() const { return heights_.stride(); }
  bool is_inverse() const { return depth_.yardstick == 0; }
  float background() const { return is_inverse() ? 0 : -background_depth; }
  /// With a focal length or else a pixel's size, and a principal point.
  const LineCamera& camera() const { return camera_; }
  /// How much the uncertainty there may tilt a pixel, as a slope.
  float slope_noise(Pixel pixel) const;

  /// Depth::least_step for each pixel of row y, as a rise.
  void least_rises(int y, float share, float* out) const;

 private:
  const Depth& depth_;
  LineCamera camera_;
  Plane heights_;
};

/// The normals of the shape itself, which smooth shading hides. Pixel (x, y) holds that of the point half a pixel right
/// of it and below. What Depth::least_step counts as a step, with `step` as its share, is closed up.
Vectors shape_normals(const Relief& relief, float step);

}  // namespace limn::kernels
