#pragma once

#include "core/compare/criteria.h"
#include "core/compare/pixel_errors.h"

namespace limn::compare {

/// Adds SSIM and FLIP to the figures, where the criteria limit them. Each is measured in every layer that differs,
/// alpha being a layer of its own, and the worst counts, so that no change hides among channels that are alike.
/// Returns each pixel's largest FLIP in any layer; empty unless FLIP is limited. Throws a file Error.
Plane measure_layers(const Subject& subject, const Criteria& criteria, Figures& figures);

}  // namespace limn::compare
