#include "core/effects/all.h"

#include "core/effects/blur.h"
#include "core/effects/edges.h"
#include "core/effects/glass.h"
#include "core/effects/glow.h"
#include "core/effects/highlight.h"
#include "core/effects/ink.h"
#include "core/effects/outline.h"
#include "core/effects/rim.h"
#include "core/effects/sobel.h"

namespace limn {

const std::vector<EffectType>& effect_types() {
  static const std::vector<EffectType> types{
      sobel_effect(), edges_effect(), rim_effect(),     glow_effect(), highlight_effect(),
      blur_effect(),  glass_effect(), outline_effect(), ink_effect(),
  };
  return types;
}

}  // namespace limn
