#pragma once

#include <filesystem>

#include "core/recipe/step.h"

namespace limn {

/// A recipe file as it was written; its values are checked when they are applied.
struct Recipe {
  Settings passes, output;
  std::vector<StepRequest> steps;
};

/// Throws a usage Error that gives the file and line.
Recipe read_recipe(const std::filesystem::path& path);

/// The same, for a recipe's text. `path` names it in messages, and its folder is where its paths start.
Recipe parse_recipe(std::string_view text, const std::filesystem::path& path);

/// VALUE as it would follow a flag or, in brackets, braces or quotes, as it would stand in a recipe. Throws a usage
/// Error.
Setting assigned_setting(const std::string& key, const std::string& value, const std::string& origin);
/// The same for a whole list of `objects`, or of the effect's own entries.
std::vector<Settings> assigned_entries(const EffectType& type, const std::string& value, const std::string& origin);

}  // namespace limn
