#pragma once

#include "core/load/frame_files.h"
#include "core/scene/scene.h"

namespace limn {

/// Asks for the frame's motion vectors, which are there once the files have been read. Null if it has none.
std::shared_ptr<const Motion> queue_motion(FrameFiles& files);

}  // namespace limn
