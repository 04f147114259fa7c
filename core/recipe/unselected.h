#pragma once

#include "core/recipe/step.h"

namespace limn {

/// The numbers, such as glow's threshold, of which any one lets the effect do without the selection that it needs.
std::vector<std::string> keys_instead_of_selection(const EffectType& type);

}  // namespace limn
