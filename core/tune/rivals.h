#pragma once

#include <filesystem>

#include "core/tune/toml_outline.h"

namespace limn::tune {

/// A change of one key has turned `before` into `after`. If that made a sound effect wrong, these are the fewest other
/// keys of the same table that must go to make it sound again, as `offset` must when a rim is given a `width`.
/// The effect's own checks decide, so no list of what goes with what can fall behind them.
std::vector<std::string> rivals_of(const TomlPath& key, const std::string& before, const std::string& after,
                                   const std::filesystem::path& recipe);

}  // namespace limn::tune
