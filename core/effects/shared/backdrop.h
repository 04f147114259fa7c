#pragma once

#include "core/effects/effect.h"

namespace limn {

/// Paper or a background: a colour, or a picture of any size, which is scaled to cover the frame.
struct Backdrop {
  std::optional<Color> color;
  std::optional<Source> picture;

  Param param(const std::string& name, std::string help);
  bool given() const { return color || picture; }
  void want(Needs& needs) const;
  /// Premultiplied, over the canvas. Null for a colour.
  std::shared_ptr<const kernels::Rgba> planes(const Stage& stage) const;
  /// Paint over the whole canvas. It has been given.
  Coat coat(const Stage& stage) const;
};

}  // namespace limn
