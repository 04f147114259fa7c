#pragma once

#include "core/base/json.h"
#include "core/recipe/step.h"

namespace limn::tune {

/// What the page needs to make a control for each.
Json describe_params(const Params& params);
/// Each type of effect, with its params, those of an entry of `objects`, and those of an entry of `lines`.
Json describe_effects();
/// The params that one step has beyond those of its type, because its files declare them.
Json describe_declared(const StepRequest& request);

}  // namespace limn::tune
