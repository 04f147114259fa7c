#pragma once

#include "core/effects/effect.h"

namespace limn {

EffectType ink_effect();

}  // namespace limn
