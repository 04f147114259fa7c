#pragma once

#include "core/compare/result.h"

namespace limn::compare {

/// Throws a usage Error if the pair's reference could never take a copy of its actual image.
void check_can_update(const Pair& pair);

/// If the pair failed, copies its actual image over the reference, byte for byte, and says so in the result. An image
/// that cannot be read to its end is not copied, and no reference is ever deleted.
void update_reference(Result& result);

}  // namespace limn::compare
