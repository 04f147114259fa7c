#pragma once

#include "kernels/reading/coverage.h"
#include "kernels/surface/depth.h"

namespace limn::kernels {

/// A pixel of an object, and the object's depth there.
struct Anchor {
  int x = 0, y = 0;
  float z = background_depth;
};

/// An object's own depth beside a pixel of its edge, where the one sample of depth may have missed it. Most samples
/// miss an object whose visibility is under a half.
Anchor anchor_of(const Coverage& shapes, std::uint32_t id, const Depth& depth, Pixel pixel, float visibility = 1);
Anchor anchor_of(const View& shape, const Depth& depth, Pixel pixel);

/// Whether the scene at (x, y) is a step nearer than `z`. Amid speckle a block of pixels must be, as those of a solid
/// thing beside hair are, and the stray samples of a see-through pane are not.
bool is_nearer(const Depth& depth, float z, int x, int y);

/// Whether it is nearer than the anchor. A surface that runs smoothly back to the anchor, as a floor does to what rests
/// on it, does not count.
bool hides(const Depth& depth, const Anchor& object, int x, int y);

/// Whether the surface at (x, y) in `z`, which is the depth or a calmer copy, does run back to the anchor so.
bool runs_back_to(const Anchor& object, const Depth& depth, const View& z, int x, int y);

}  // namespace limn::kernels
