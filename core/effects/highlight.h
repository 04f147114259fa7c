#pragma once

#include "core/effects/effect.h"

namespace limn {

EffectType highlight_effect();

}  // namespace limn
