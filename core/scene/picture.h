#pragma once

#include <optional>

#include "core/base/color_space.h"
#include "kernels/image/plane.h"

namespace limn {

using kernels::Box;
using kernels::Plane;

/// How colour is held beside alpha.
enum class AlphaKind {
  premultiplied,
  straight,
  as_stored,  ///< As the file had it, up to and into the output. For a look whose every step is --shader-exact.
};

/// What a picture's numbers mean. It is settled at load, and converted only at the edge of the output file.
struct ColorEncoding {
  ColorSpace space;
  AlphaKind alpha = AlphaKind::premultiplied;
};

/// What is light and what is paint, which a straight-alpha file must tell apart over transparency.
struct Substances {
  Plane lit;      ///< 1 where there is light. Empty if there is none.
  Plane painted;  ///< The coverage of paint. Empty if there is none.
};

/// The colour of a frame: the beauty at first, and then whatever the effects have made of it.
struct Picture {
  Box display;
  Box data;    ///< The beauty's data window, as it was read.
  Box canvas;  ///< Both windows. The colour covers it, and no effect draws past it.
  kernels::Rgba color;
  bool has_alpha = true;
  ColorEncoding encoding{};  ///< Its alpha is premultiplied for any step that is not --shader-exact.
  ColorEncoding stored{};    ///< That of the file.
  /// The colour that a straight-alpha file had under zero alpha, so that it can be written back. Often empty.
  kernels::Vectors hidden{};
  std::optional<Substances> substances{};  ///< Layers keep it up to date, if it is there.
  bool is_shown = false;                   ///< It has been through the output's view already.

  Picture copy() const;
  /// A copy of that box alone, which becomes all three windows.
  Picture cut(const Box& box) const;
  /// The same windows and working space, with nothing in them.
  Picture transparent() const;

  bool is_straight() const;
  /// Premultiplies, or goes back to straight colour if the file had that. Alpha that is held as stored stays so.
  void hold_alpha(AlphaKind kind);
  /// Throws a file Error if either space is unknown.
  void convert_to(const ColorSpace& space);

  /// Starts the record of substances, unless it has been started or alpha is held as stored.
  void track_substances();
  /// The share of each pixel that is light. Empty if none is.
  Plane light_share() const;
};

/// Converts the colour over the box, in place.
void convert_planes(const ColorSpace& from, const ColorSpace& to, kernels::Rgba& color, const Box& box,
                    bool is_premultiplied);

}  // namespace limn
