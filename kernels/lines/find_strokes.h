#pragma once

#include <optional>

#include "kernels/lines/stroke.h"
#include "kernels/reading/reading.h"

namespace limn::kernels {

/// What folds need of the camera. With neither a focal length nor a pixel's size, it is taken for a normal lens or, if
/// the depth has a yardstick, for an orthographic view about that wide.
struct LineCamera {
  double focal_length = 0;     ///< Perspective, in pixel widths.
  double units_per_pixel = 0;  ///< Orthographic: a pixel's width in the units of depth.
  /// Where the view axis meets the frame. Default: the middle of the depth pass.
  std::optional<Point> principal_point{};
  double pixel_aspect = 1;  ///< A pixel's width over its height.
};

/// The passes of one frame, and what was read in them. Each is optional, and all but the shapes cover the same box.
struct LinePasses {
  std::vector<Stratum> objects{}, materials{}, silhouette{};
  std::vector<Stratum> masks{};  ///< Their borders count as those of objects.
  const Depth* depth = nullptr;
  const Vectors* normals = nullptr;  ///< In any one space.
  const Vectors* albedo = nullptr;   ///< As it is displayed, so that like distances look alike.
  Reading reading{};                 ///< For the lines found in depth, normals and albedo.
  std::vector<Detail> details{};
  LineCamera camera{};
  Box frame{};  ///< The passes' box, which is not empty.
  /// Of the display window, in the passes' pixels: a crease takes more pixels in a larger frame.
  int frame_height = frame.height();
};

struct LineSettings {
  LineKinds kinds{LineKind::objects, LineKind::depth, LineKind::creases};  ///< One without its pass finds nothing.
  double crease_angle = 40;    ///< Degrees that normals must turn for a crease, or the shape for a fold.
  double depth_step = 0.005;   ///< The smallest step that is a line, as a share of Depth::scale_at.
  bool limits_widths = false;  ///< Whether to give each point its max_width.

  bool operator==(const LineSettings&) const = default;
};

/// Each line of the frame once, in an order that depends only on the passes. Where several kinds find one line, the
/// stroke is of the first of silhouette, objects, materials, depth, creases, folds and albedo, and its points name the
/// rest.
Strokes find_strokes(const LinePasses& passes, const LineSettings& settings);

}  // namespace limn::kernels
