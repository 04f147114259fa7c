#pragma once

#include "core/effects/effect.h"

namespace limn {

EffectType sobel_effect();

}  // namespace limn
