#pragma once

#include "kernels/image/plane.h"

namespace limn::kernels {

/// How far apart two values of the guide are when they share a quarter as much as equal ones.
inline constexpr float guide_tolerance = 0.04f;

/// A blur that stops where `guide` changes, and in which each pixel counts by its `trust`, from 0 to 1. The planes
/// have one box. Sigmas are in pixels, across and down.
Plane cross_bilateral(Plane values, const Plane& guide, const Plane& trust, double sigma_x, double sigma_y);

}  // namespace limn::kernels
