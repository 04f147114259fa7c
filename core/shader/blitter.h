#pragma once

#include "core/shader/script.h"

namespace limn::shader {

/// Runs calls that have passed review(), and returns the result, which has the display window's size. `scale` is for
/// formulas, and `exact` gives every target 8 bits. Throws a file Error.
std::shared_ptr<const Image> run_blits(const std::vector<Call>& calls, const Frame& frame, const Selection& selection,
                                       double scale, bool exact);

}  // namespace limn::shader
