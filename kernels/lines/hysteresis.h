#pragma once

#include "kernels/lines/trace.h"

/// From a detector's evidence to a line's strength.
namespace limn::kernels {

/// A line appears as its evidence nears the threshold, and once it has, carries on, thinning, down to half of that.
void apply_hysteresis(Trace& trace);

/// A fold does not carry on: on a mesh, it would run down every lesser edge that meets it.
void apply_threshold(Trace& trace);

}  // namespace limn::kernels
