#include "system/terminal.h"

#include <unistd.h>

namespace limn::system {

bool output_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace limn::system
