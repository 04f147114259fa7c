#pragma once

#include "core/effects/ink/sources.h"
#include "core/effects/shared/corners.h"
#include "core/effects/shared/hand.h"

namespace limn::ink {

/// What may differ from one object to the next.
struct Style {
  double width = 2, scale = 1;
  std::optional<Color> color = Color{};
  double end_taper = 0, min_length = 0, shadow_weight = 0, nib = 0, detail = 0, wobble = 0, overshoot = 0;
  bool crowding = false;
  std::optional<double> surface_color{};
  std::vector<double> dash{};
  std::optional<Corners> corners{};

  Params params();
  bool operator==(const Style&) const = default;
  bool is_dashed() const { return !dash.empty() && dash[1] > 0; }
};

/// One entry of a recipe's `lines`. What it leaves out comes from the object, or else the effect.
struct LineEntry {
  std::optional<Sources> sources;
  std::optional<Color> color;
  std::optional<double> width, end_taper, min_length, shadow_weight, nib, surface_color, wobble, overshoot;
  std::vector<double> dash;
  std::optional<Corners> corners;

  Params params();
  Style over(Style style) const;
};

/// How an effect draws its lines, beside each object's Style.
struct Pen {
  /// Where several claim a line, the last wins.
  std::vector<LineEntry> entries;
  std::optional<double> taper_depth;  ///< Lines thin beyond it.
  double light_angle = 135, nib_angle = 45;
  bool shows_sources = false;
  Hand hand;
};

}  // namespace limn::ink
