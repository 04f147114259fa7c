#pragma once

#include <memory>

#include "kernels/lines/line_index.h"

namespace limn::kernels {

/// A point of a line, carried to another frame.
struct Sighting {
  Offset moved{};   ///< From where it is in its own frame.
  Pixel surface{};  ///< The pixel there that shows its surface, and has its vectors.
  float depth = 0;
  /// The way to the line that it finds there, and that line's strength.
  Offset to_line{};
  float strength = 0;
  bool is_seen = false, finds_line = false;
};
/// One for each mark of a LineIndex.
using Sightings = std::vector<Sighting>;

/// One frame of a shot, for steadying another. The last three are the same whichever is steadied, and can be kept.
struct FrameLines {
  const Strokes* strokes;
  /// How far each pixel's surface moves to the frame before, and to the frame after: right, and down. Never NaN.
  const std::array<Plane, 2>*to_previous, *to_next;
  const Plane* depth;  ///< May be null.
  std::shared_ptr<const LineIndex> index;
  std::shared_ptr<const Sightings> in_previous{}, in_next{};
};

/// The points of one frame in the next, or in the one before if `way` is -1.
Sightings sightings_of(const FrameLines& from, const FrameLines& to, int way);

/// The lines of frames[now], with each point's place and strength averaged over the frames that see its surface, and
/// with those lines of the others that it lacks. The frames follow each other without a gap, and have their sightings
/// in each other. The points' sides are pixels of `passes`, which may be of another size than the frame.
Strokes steadied(std::span<const FrameLines> frames, int now, const Box& passes);

}  // namespace limn::kernels
