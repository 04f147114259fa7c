#pragma once

#include "cli/command.h"

namespace limn::cli {

inline constexpr std::string_view tagline =
    "limn finishes rendered frames: rim light, glow, lines, blur and glass from their passes.";

/// "limn rim INPUT -o OUTPUT [options]".
std::string usage_line(const Description& command, const Params& params);
/// "-o, --output OUTPUT".
std::string flag_synopsis(const Param& param);
/// The help text, then the range and the default.
std::string flag_details(const Param& param);
/// The params in runs that share a heading, in order of first appearance.
std::vector<std::pair<std::string, Params>> by_group(const Params& params);

std::string main_help(const Commands& commands);
std::string command_help(const Description& command, const Params& params);

}  // namespace limn::cli
