#pragma once

#include "kernels/lines/stroke.h"

namespace limn::kernels {

/// The fewest pixels across which a turn can be measured: filtering spreads even a sharp one over this many.
inline constexpr double sharpest_span = 3;

struct Turn {
  double degrees;
  double span = sharpest_span;  ///< Sharp or rounded, it must turn by the angle within this many pixels.
  bool at_background = false;   ///< Whether it counts as one where normals end.
};

/// The distance between two normals that differ by that angle.
float chord_of(double degrees);

/// Where normals turn fastest, and by about that much or more. They are first reduced to pixels `scale` times as wide,
/// which the span is counted in.
Strokes trace_turns(const Vectors& normals, const Turn& turn, int scale = 1);

/// Where colours change fastest, and by about `contrast` or more, as a distance in their three channels.
Strokes trace_color_edges(const Vectors& colors, float contrast);

}  // namespace limn::kernels
