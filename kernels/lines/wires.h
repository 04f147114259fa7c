#pragma once

#include "kernels/lines/stroke.h"

namespace limn::kernels {

/// The centre lines of objects that are about a pixel thick or less.
Strokes trace_wires(const Coverage& objects);

}  // namespace limn::kernels
