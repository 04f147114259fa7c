#pragma once

#include "core/base/param.h"
#include "kernels/lines/corners.h"
#include "kernels/lines/stroke.h"

namespace limn {

enum class Corners { round, sharp };

inline Param corners_param(std::optional<Corners>& corners) {
  return choice("corners", corners, {"round", "sharp"},
                "Sharp corners are mitred, for machines and pixel art. Default: round.");
}

/// Of a stroke, in pixel heights.
inline std::vector<kernels::Corner> corners_on_screen(const kernels::Stroke& line, double aspect) {
  std::vector<kernels::Point> places;
  places.reserve(line.points.size());
  for (const auto& point : line.points) places.push_back({point.at.x * aspect, point.at.y});
  return find_corners(places, line.closed);
}

}  // namespace limn
