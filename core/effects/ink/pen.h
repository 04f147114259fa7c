#pragma once

#include "core/effects/ink/sources.h"

namespace limn::ink {

/// What may differ from one object to the next.
struct Style {
  double width = 2, scale = 1;
  std::optional<Color> color = Color{};
  double end_taper = 0, min_length = 0, shadow_weight = 0, nib = 0, detail = 0;
  bool crowding = false;
  std::optional<double> surface_color{};

  Params params();
};

/// One entry of a recipe's `lines`. What it leaves out comes from the object, or else the effect.
struct LineEntry {
  std::optional<Sources> sources;
  std::optional<Color> color;
  std::optional<double> width, end_taper, min_length, shadow_weight, nib, surface_color;

  Params params();
  Style over(Style style) const;
};

/// How an effect draws its lines, beside each object's Style.
struct Pen {
  /// Where several claim a line, the last wins.
  std::vector<LineEntry> entries;
  std::optional<double> taper;  ///< The depth beyond which lines thin.
  double light_angle = 135, nib_angle = 45;
  bool shows_sources = false;
};

}  // namespace limn::ink
