#pragma once

#include "core/effects/effect.h"

namespace limn::shade {

/// Where the light is taken from.
struct LightOptions {
  std::optional<Source> pass;
  std::optional<double> angle, elevation;
  std::vector<double> range;
  double smooth = 1.8;

  Params params();
  /// Throws a usage Error.
  void check() const;
  void want(Needs& needs) const;
  bool is_own() const { return angle || elevation; }
};

/// A picture taken apart into its surfaces' colours and the light on them. The planes cover the canvas.
struct Lighting {
  kernels::Vectors guessed;            ///< Where there is no albedo pass.
  std::array<const Plane*, 3> albedo;  ///< The pass, or else null.
  Plane light;                         ///< 0 in shadow and 1 in full light, without its noise.
  Plane amount;                        ///< How much of each pixel is to be shaded.
  Plane gain;                          ///< From the albedo to its fully lit colour, at the picture's alpha.

  const Plane& color(int c) const { return albedo[c] != nullptr ? *albedo[c] : guessed[c]; }
};

Lighting find_lighting(const Stage& stage, const LightOptions& options);

}  // namespace limn::shade
