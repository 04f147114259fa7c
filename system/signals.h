#pragma once

namespace limn::system {

/// Makes SIGINT, SIGTERM and SIGHUP end the process at once, but never while a temporary file has a name; and turns
/// a file-size limit or a closed pipe into a failed write. Call it before any thread starts.
void handle_signals();

}  // namespace limn::system
