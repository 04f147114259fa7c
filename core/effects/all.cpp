#include "core/effects/all.h"

#include <algorithm>

// One line an effect, in the order of the help. NAME.cpp defines NAME_effect().
// clang-format off
#define LIMN_EFFECTS(EFFECT) \
  EFFECT(sobel)              \
  EFFECT(edges)              \
  EFFECT(rim)                \
  EFFECT(glow)               \
  EFFECT(highlight)          \
  EFFECT(blur)               \
  EFFECT(glass)              \
  EFFECT(outline)            \
  EFFECT(ink)                \
  EFFECT(shade)              \
  EFFECT(hatch)              \
  EFFECT(over)               \
  EFFECT(shader)             \
  /* The end of the list. */
// clang-format on

namespace limn {

#define LIMN_DECLARE(name) EffectType name##_effect();
LIMN_EFFECTS(LIMN_DECLARE)

const std::vector<EffectType>& effect_types() {
#define LIMN_DESCRIBE(name) name##_effect(),
  static const std::vector<EffectType> types{LIMN_EFFECTS(LIMN_DESCRIBE)};
  return types;
}

bool depends_on_file(const EffectType& type) { return std::ranges::any_of(type.make()->params(), &Param::declares); }

}  // namespace limn
