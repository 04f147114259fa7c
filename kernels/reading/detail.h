#pragma once

#include <memory>

#include "kernels/reading/coverage.h"

namespace limn::kernels {

/// Each object's coverage under a Gaussian, as far as `weight` says, which runs from 0 to 1. With `resharpen`, the
/// borders are then made one pixel wide again.
Coverage filtered(const Coverage& objects, double sigma, bool resharpen, const View& weight);

/// What is to be merged into one mass: whatever is finer than `size` pixels, on and around the matte.
struct Detail {
  double size;
  std::shared_ptr<const Plane> matte;  ///< Null for the whole frame.

  bool operator==(const Detail&) const = default;
  /// Over the box, from 0 to 1: how far it applies.
  Plane zone(const Box& box) const;
};

Coverage merge_detail(const Coverage& objects, const Detail& detail);

}  // namespace limn::kernels
