#pragma once

#include "core/effects/effect.h"
#include "kernels/lines/stroke.h"

namespace limn::ink {

using SharedStrokes = std::shared_ptr<const std::vector<kernels::Stroke>>;

/// What `find` gives for the stage, steadied over `reach` frames on each side, as far as the first gap. All that other
/// frames can use too is kept with the frame that it belongs to.
SharedStrokes steady_strokes(const Stage& stage, int reach, const std::function<SharedStrokes(const Stage&)>& find);

}  // namespace limn::ink
