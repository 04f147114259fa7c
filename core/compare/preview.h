#pragma once

#include <optional>

#include "core/compare/matching.h"
#include "core/compare/picture.h"

namespace limn::compare {

/// One layer of a pair, made fit for a display in the same way on both sides.
struct Preview {
  std::string layer;
  std::optional<Picture> actual, reference;  ///< Absent where that side lacks the layer.
};

/// The layer that holds `channel`, if there is one, and then the main one. Either file may be null. The pictures
/// cover `box`, reduced by that factor. Alpha is not applied, so that colour beneath it shows. Throws a file Error.
std::vector<Preview> draw_previews(const ImageFile* actual, const ImageFile* reference, const std::string& channel,
                                   const Box& box, int reduction);

}  // namespace limn::compare
