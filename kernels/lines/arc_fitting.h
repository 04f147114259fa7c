#pragma once

#include "kernels/lines/stroke.h"

namespace limn::kernels {

/// Moves the points, within about their tolerance, onto the longest straight lines and arcs that fit them. Nothing fits
/// across a corner, so corners stay; and loops do not shrink.
void fit_arcs(Stroke& stroke);

}  // namespace limn::kernels
