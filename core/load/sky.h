#pragma once

#include "core/load/frame_files.h"

namespace limn {

/// Marks as background a sky that the renderer wrote as a distance. `z` is that pass, decoded, at its own size.
/// It may read another pass of the frame, at once.
void mark_sky(Plane& z, const Located& pass, FrameFiles& files);

}  // namespace limn
