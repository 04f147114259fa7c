#pragma once

#include "kernels/lines/stroke.h"
#include "kernels/reading/detail.h"

/// Where lines crowd, as they do in hair, grass and leaves.
namespace limn::kernels {

/// Gives each point its `max_width`: the widest that it can be drawn without filling in the thing that it surrounds, or
/// its neighbourhood, which is `radius` pixels across each way.
void limit_widths(Strokes& lines, const Box& frame, double radius);

/// Fades the strokes where they lie closer together than the detail's size.
void fade_finer_than(const Detail& detail, Strokes& strokes, const Box& frame);

}  // namespace limn::kernels
