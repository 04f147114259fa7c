#pragma once

#include "core/effects/effect.h"

namespace limn {

EffectType glow_effect();

}  // namespace limn
