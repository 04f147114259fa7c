#pragma once

#include "core/effects/effect.h"

namespace limn {

/// The only list of effects.
const std::vector<EffectType>& effect_types();

}  // namespace limn
