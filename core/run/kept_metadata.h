#pragma once

#include "core/io/image.h"

namespace limn {

/// What an output keeps of its input's metadata, beside what displays it rightly.
enum class KeptMetadata {
  credits,  ///< Its author, copyright and description.
  all,
  none,
};

/// Removes the rest. `has_passes` is whether the input's other channels are written too. Colour tags stay.
void thin_metadata(io::Part& layout, KeptMetadata kept, bool has_passes);

}  // namespace limn
