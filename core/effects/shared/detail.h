#pragma once

#include "core/base/param.h"

namespace limn {

inline Param detail_param(double& pixels) {
  return useful({0, 12}, number("detail", pixels, {0, 100},
                                "Merge whatever is finer than this many pixels, such as hair, into one mass."));
}

}  // namespace limn
