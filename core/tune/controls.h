#pragma once

#include "core/base/json.h"
#include "core/recipe/step.h"

namespace limn::tune {

/// Each type of effect, with what the page needs to make a control for each of its params, for those of an entry of
/// `objects`, and for those of an entry of `lines`.
Json describe_effects();
/// The params that one step has beyond those of its type, because its files declare them.
Json describe_declared(const StepRequest& request);

}  // namespace limn::tune
