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

/// From 0 to 1: how surely a pass of one sample a pixel, such as depth, is speckled where the softness is `sigma`.
/// Depth::speckled is what was seen, whatever its cause; this is what blur alone leads one to expect.
inline constexpr Smoothstep speckled_by_blur{0.3, 1};

}  // namespace limn::kernels
