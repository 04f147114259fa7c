#pragma once

#include "core/effects/effect.h"
#include "kernels/reading/geometry.h"

namespace limn {

/// Stage::fade for a line at the edge of a surface of that depth: the surface's own, and not that of what is behind it.
inline float fade_of_surface(const Stage& stage, kernels::Point at, float depth) {
  if (!stage.fade) return 1;
  kernels::Pixel best = pixel_at(at, stage.canvas());
  const auto off = [&](kernels::Pixel pixel) { return std::abs(*stage.scene.depth->z.at(pixel.x, pixel.y) - depth); };
  for (int i = 0; i < 9 && stage.scene.depth; ++i) {
    const kernels::Pixel other = pixel_at({at.x + (i % 3 - 1), at.y + (i - i % 3 - 3) / 3.0}, stage.canvas());
    if (off(other) < off(best)) best = other;
  }
  return *stage.fade->at(best.x, best.y);
}

}  // namespace limn
