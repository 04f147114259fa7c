#pragma once

#include <optional>

#include "kernels/surface/depth.h"

namespace limn::kernels {

struct CelRim {
  View shape;                                           ///< The object, with any hidden parts that are known.
  View visible;                                         ///< The part of it that `depth` describes.
  const Depth* depth = nullptr;                         ///< With it, a part in front of another has an edge too.
  double width = 0;                                     ///< In pixel heights.
  double aspect = 1;                                    ///< A pixel's width over its height.
  std::optional<std::array<double, 2>> toward_light{};  ///< Of unit length: right, and up.
};

/// Over `region`, how far each pixel is lit, if it is on the object: those within the width of an edge or, with a
/// light, those from which the point that far toward it is off the object or well behind it.
Plane cel_rim(const CelRim& rim, const Box& region);

}  // namespace limn::kernels
