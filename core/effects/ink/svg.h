#pragma once

#include "core/effects/ink/drawing.h"

namespace limn::ink {

/// The lines, which start with the one on top, as SVG elements: a group for each source, and in it one for each object.
std::string svg_of(const Stage& stage, const std::vector<LabelledLine>& lines, const std::optional<Color>& background,
                   const Hand& hand);

}  // namespace limn::ink
