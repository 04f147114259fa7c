#pragma once

#include "core/effects/effect.h"

namespace limn {

/// The only list of effects.
const std::vector<EffectType>& effect_types();

/// Whether a file of the user's says what the effect needs, so that nothing can be told of it alone.
bool depends_on_file(const EffectType& type);

}  // namespace limn
