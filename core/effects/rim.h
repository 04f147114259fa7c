#pragma once

#include "core/effects/effect.h"

namespace limn {

EffectType rim_effect();

}  // namespace limn
