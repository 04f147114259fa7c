#pragma once

#include "kernels/surface/depth.h"

namespace limn::kernels {

struct DepthNoise {
  double coverage = 0;  ///< The share of the frame that is noisy.
  double typical = 0;   ///< The median size of a speck, as a share of Depth::scale_at.
};

/// Raises the uncertainty wherever pixels jump about singly, as jittered samples do, and as one random sample a pixel
/// does under depth of field or motion blur. Where surface and background are mingled so, it is background_depth.
/// Large jumps are also marked as `speckled`. A clean pass is left alone, after a look at a few of its rows.
DepthNoise measure_noise(Depth& depth);

}  // namespace limn::kernels
