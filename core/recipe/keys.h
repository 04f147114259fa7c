#pragma once

#include <set>

#include "core/recipe/step.h"

/// Values that change with the frame. A keyed Setting's `values` are empty, or name an ease of its own.
namespace limn {

/// Throws a usage Error, naming the frame, for any key that its parameter would not take. Returns the keyed frames.
std::set<int> check_keys(const StepRequest& request);

/// The request with each keyed value as it stands at that frame. Colours are mixed in working values, which are
/// `space` or not. The keys have been checked.
StepRequest at_frame(const StepRequest& request, int frame, const ColorSpace& space);

/// A frame's number as a key spells it. Throws a usage Error that starts with `origin`.
int parse_key_frame(std::string_view text, const std::string& origin);

}  // namespace limn
