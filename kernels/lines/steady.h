#pragma once

#include "kernels/lines/stroke.h"

namespace limn::kernels {

/// One frame of a shot, for steadying another.
struct FrameLines {
  const std::vector<Stroke>* strokes;
  /// How far each pixel's surface moves to the frame before, and to the frame after: right, and down.
  const std::array<Plane, 2>*to_previous, *to_next;
  const Plane* depth;  ///< May be null.
};

/// The lines of frames[now], with each point's place and strength averaged over the frames that see its surface, and
/// with those lines of the others that it lacks. The frames follow each other without a gap. The points' sides are
/// pixels of `passes`, which may be of another size than the frame.
std::vector<Stroke> steadied(std::span<const FrameLines> frames, int now, const Box& passes);

}  // namespace limn::kernels
