#pragma once

#include "kernels/reading/cell_map.h"
#include "kernels/reading/coverage.h"
#include "kernels/surface/depth.h"

/// Blur is decided here. Softness is the sigma, in pixels, of the blur that depth of field, motion or feathering adds
/// to the edges of one ID pass or mask. A sharp one gets an empty map.
namespace limn::kernels {

/// From the width of the borders between anti-aliased shapes.
CellMap softness_of_borders(std::span<const Coverage* const> shapes);

/// For a frame with no anti-aliased coverage: from where its depth is speckled, which surface/depth_noise.cpp marks.
CellMap softness_of_speckle(const Depth& depth);

/// Coverage is grainy under blur, and where so little of a surface is seen that few samples reach it. This is how far
/// the grain moves an edge, as a sigma in pixels.
inline float edge_noise_of(float softness, float visibility) {
  constexpr float at_half_visibility = 0.25f, most = 3;
  return softness + std::min(at_half_visibility * (1 / std::max(visibility, negligible_coverage) - 1), most);
}

/// From 0 to 1: how far what single pixels say is spoiled where the softness is `sigma`, as depth is by speckle.
/// Depth::speckled is what was seen, whatever its cause; this is what blur alone leads one to expect.
inline constexpr Smoothstep spoiled_by_blur{0.3, 1};

}  // namespace limn::kernels
