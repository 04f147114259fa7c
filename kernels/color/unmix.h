#pragma once

#include <optional>
#include <vector>

#include "kernels/image/patch.h"

namespace limn::kernels {

/// An object's own straight colour at one pixel.
struct OwnColor {
  int x, y;
  std::array<float, 3> rgb;
};

/// For a pixel on the matte's edge, where `color` is a mix of the object and what lies behind it. It takes the colour
/// of solid pixels nearby or, on a wire that has none, has the background taken out. Nothing if neither is near.
std::optional<std::array<float, 3>> own_color(const Rgba& color, const Patch& matte, int x, int y);
/// The same for all of its edge.
std::vector<OwnColor> unmix(const Rgba& color, const Plane& matte);

}  // namespace limn::kernels
