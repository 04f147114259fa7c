#pragma once

#include "cli/command.h"

namespace limn::cli {

/// The commands that write frames: one for each effect, then `run` and `matte`.
Commands make_frame_commands();

}  // namespace limn::cli
