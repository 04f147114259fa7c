#pragma once

#include "kernels/lines/stroke.h"

/// From a detector's evidence to a line's strength.
namespace limn::kernels {

/// A line appears as its evidence nears the threshold, and once it has, carries on, thinning, down to half of that.
void apply_hysteresis(Stroke& stroke);

/// A fold does not carry on: on a mesh, it would run down every lesser edge that meets it.
void apply_threshold(Stroke& stroke);

/// Fades points that have too little strong line around them on their stroke, as specks and hooks do.
void fade_short_stretches(Stroke& stroke, const Box& frame);

}  // namespace limn::kernels
