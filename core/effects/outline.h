#pragma once

#include "core/effects/effect.h"

namespace limn {

EffectType outline_effect();

}  // namespace limn
