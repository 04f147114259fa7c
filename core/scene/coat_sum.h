#pragma once

#include "core/scene/layer.h"

namespace limn {

/// Any number of coats as one, within `limits`. It refers to them. `most` is the largest amount that it may have.
Coat sum_of(const std::vector<Coat>& coats, const Box& limits, float most);

}  // namespace limn
