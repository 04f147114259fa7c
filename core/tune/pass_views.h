#pragma once

#include "core/base/json.h"
#include "core/run/display.h"
#include "core/tune/open_frame.h"

/// A frame and its passes, as the page shows them.
namespace limn::tune {

/// The levels that `limn run` would write to an 8-bit PNG. The plan is for such a file.
Pixels display_pixels(const Picture& picture, const OutputPlan& plan);
/// The way that display_pixels takes the picture to the page.
OutputColor page_color(const Picture& picture, const OutputPlan& plan);

/// Those that pass_pixels() can show for this frame.
std::vector<std::string> pass_names(OpenFrame& frame);
/// Throws a file Error if the frame has no such pass.
Pixels pass_pixels(OpenFrame& frame, const std::string& name, const OutputPlan& plan);

/// What is at one pixel: {values: {pass: numbers}, things: [...]}. `result` may be null.
Json probe(OpenFrame& frame, const Picture* result, int x, int y);
/// All that can be selected by name or number, in the form of probe()'s things.
Json list_things(OpenFrame& frame);

}  // namespace limn::tune
