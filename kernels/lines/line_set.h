#pragma once

#include "kernels/lines/point_grid.h"

namespace limn::kernels {

/// Two lines read as one up to the first number of pixels apart, and as two from the second.
inline constexpr Smoothstep apart{1.5, 3};
/// From this strength on, a line holds the end of another that meets it, and claims one that it finds again.
inline constexpr float firm_strength = 0.3f;

/// The lines of a frame so far, each once.
struct LineSet {
  struct Place {
    int line, point;
  };
  Box frame;
  Strokes lines{};
  PointGrid grid{frame};
  std::vector<Place> places{};  ///< Of the grid's points.
};

/// Adds one detector's strokes. They give way to what is there: where they find a line again they only lend it their
/// kind and strength. Borders are kept however close together they are, and other lines fade beside an earlier one, by
/// its strength.
void merge_into(LineSet& set, Strokes strokes);

/// Carries loose ends on to the lines that they nearly meet, and drops specks.
Strokes finish_lines(LineSet set);

}  // namespace limn::kernels
