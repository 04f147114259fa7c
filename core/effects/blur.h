#pragma once

#include "core/effects/effect.h"

namespace limn {

EffectType blur_effect();

}  // namespace limn
