#include "core/effects/ink/pen.h"

#include "core/effects/effect.h"
#include "core/effects/shared/detail.h"

namespace limn::ink {
namespace {

/// A colour that is given later, as by an object, takes the place of the surface's.
Param color_param(auto& fields) {
  Param param = color("color", fields.color, "The lines' colour.");
  param.set = [&fields, set = std::move(param.set)](const std::string& given, const std::string& folder) {
    set(given, folder);
    fields.surface_color.reset();
  };
  return param;
}

Param surface_color_param(std::optional<double>& value) {
  Param param =
      number("surface-color", value, zero_to_one,
             "Colour each line as the surface in front of it (its albedo, else the picture), at this brightness.");
  param.excludes = "color";
  return param;
}

Params params_of(auto& fields) {
  return {
      common(useful({0, 12}, number("width", fields.width, {0, limits::ink_width},
                                    "The lines' width in pixels; may be fractional."))),
      common(color_param(fields)),
      surface_color_param(fields.surface_color),
      useful({0, 60}, number("end-taper", fields.end_taper, any_size,
                             "Thin a line to a point over this many pixels, where it ends in the open.")),
      useful({0, 60},
             number("min-length", fields.min_length, any_size, "Leave out lines shorter than this many pixels.")),
      useful({0, 3}, number("shadow-weight", fields.shadow_weight, {0, 20},
                            "How many widths an edge gains where it faces away from --light-angle.")),
      number("nib", fields.nib, zero_to_one, "How much of its width a line loses where it runs along --nib-angle."),
      useful({0, 6},
             number("wobble", fields.wobble, {0, 100}, "How many pixels a line may stray, as if drawn by hand.")),
      useful({0, 30},
             number("overshoot", fields.overshoot, {0, 1000}, "How many pixels a line runs on past a corner.")),
      useful({0, 30}, numbers("dash", "ON,OFF", fields.dash, 2, any_size,
                              "Dashes and gaps of these lengths in pixels. An ON of 0 gives dots.")),
      corners_param(fields.corners),
  };
}

}  // namespace

Params Style::params() {
  Params params = params_of(*this);
  params.push_back(useful(
      {0, 4}, number("width-scale", scale, {0, 100}, "Multiplies the width, and that of each of a recipe's lines.")));
  params.push_back(detail_param(detail));
  params.push_back(
      toggle("crowding", crowding, "Thin and drop lines where they crowd, as in grass, and keep the strongest."));
  return params;
}

Params LineEntry::params() {
  Params params = params_of(*this);
  params.push_back(sources_param(sources));
  return params;
}

Style LineEntry::over(Style style) const {
  if (color) style.color = color;
  if (color || surface_color) style.surface_color = surface_color;
  style.width = width.value_or(style.width);
  style.end_taper = end_taper.value_or(style.end_taper);
  style.min_length = min_length.value_or(style.min_length);
  style.shadow_weight = shadow_weight.value_or(style.shadow_weight);
  style.nib = nib.value_or(style.nib);
  style.wobble = wobble.value_or(style.wobble);
  style.overshoot = overshoot.value_or(style.overshoot);
  if (!dash.empty()) style.dash = dash;
  if (corners) style.corners = corners;
  return style;
}

}  // namespace limn::ink
