#pragma once

#include <span>

#include "cli/command.h"

namespace limn::cli {

/// Sorts the words after a command's name into arguments and settings. Throws a usage Error.
Invocation parse_arguments(const Description& command, const Params& params, std::span<const std::string> words);

}  // namespace limn::cli
