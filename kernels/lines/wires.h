#pragma once

#include "kernels/lines/trace.h"

namespace limn::kernels {

/// The centre lines of objects that are about a pixel thick or less.
Traces trace_wires(const Coverage& objects);

}  // namespace limn::kernels
