#pragma once

#include "core/effects/effect.h"

namespace limn {

EffectType glass_effect();

}  // namespace limn
