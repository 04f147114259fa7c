#pragma once

#include "core/effects/effect.h"

namespace limn::shade {

/// What stands in for an albedo pass. The planes cover the canvas.
struct Guess {
  kernels::Vectors albedo;
  Plane brightness;  ///< The picture's straight luminance, without its noise.
  Plane is_matte;    ///< 0 on the sky and on windows.
};

/// It is better for the scene's objects, depth and normals.
Guess guess_surfaces(const Stage& stage);

}  // namespace limn::shade
