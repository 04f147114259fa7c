#pragma once

#include "core/effects/effect.h"

namespace limn {

EffectType edges_effect();

}  // namespace limn
