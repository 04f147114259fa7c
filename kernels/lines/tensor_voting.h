#pragma once

#include "kernels/lines/trace.h"

namespace limn::kernels {

/// Fades points that have too little strong line in line with them: specks and hooks. How points were chained
/// can change from frame to frame, so any that lie in line count. The traces are from pixels `scale` wide.
void fade_unsupported(Traces& traces, double scale, const Box& frame);

}  // namespace limn::kernels
