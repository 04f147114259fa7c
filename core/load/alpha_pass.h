#pragma once

#include "core/load/frame_files.h"

namespace limn {

/// The beauty's alpha, as the renderer wrote it, once the files have been read. It is left empty unless it has both
/// opaque and clear pixels: otherwise it cannot tell what is in the picture from what is only in the passes.
std::shared_ptr<const Plane> queue_alpha(FrameFiles& files);

}  // namespace limn
