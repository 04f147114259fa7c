#pragma once

#include <optional>

#include "core/base/color_space.h"
#include "core/base/param.h"

namespace limn {

struct Color {
  Rgb rgb{};
  float opacity = 1;
  bool is_srgb = false;  ///< Given as #rrggbb, and so converted as pixels are. Other colours are working values.

  Rgb working(const ColorSpace& space) const;
  bool operator==(const Color&) const = default;
};

/// r,g,b[,opacity], #rrggbb[aa] or #rgb. Throws a usage Error.
Color parse_color(std::string_view text);

Param color(std::string name, Color& value, std::string help);
Param color(std::string name, std::optional<Color>& value, std::string help);

}  // namespace limn
