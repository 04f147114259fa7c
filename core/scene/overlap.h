#pragma once

#include "core/scene/selection.h"

namespace limn {

/// Each is absent if it is empty. Their coverages add up to the whole's.
struct Division {
  std::optional<Selected> outside, inside;
};

/// Divides an item along the border of an area. Objects of one pass are divided exactly, by ID; otherwise only
/// coverages can be compared. Things that merely touch share the pixels of their border, but never cover more than all
/// of one between them, and so are left whole.
Division divide(const Selected& whole, const Selected& area);

}  // namespace limn
