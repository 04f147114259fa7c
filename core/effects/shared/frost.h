#pragma once

#include "core/effects/shared/reduction.h"

namespace limn {

/// The blur that `blur` and `glass` share.
struct Frost {
  int downsample = 2, iterations = 2;
  double spread = 2;
  std::optional<double> sigma;

  Params params();
  /// How many pixels away a result can draw from.
  int reach(const Stage& stage) const;
  kernels::SoftImage soften(const Stage& stage, const kernels::View& channel) const;
};

}  // namespace limn
