#pragma once

#include <memory>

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

/// The pixels that one opaque object fills, as an anti-aliased ID pass shows. Their depth is that object's even amid
/// the speckle of hair or grass. Without such a pass there are none.
struct FilledPixels {
  std::shared_ptr<const Coverage> shapes{};
  std::shared_ptr<const Plane> visibility{};

  bool has(Pixel pixel) const;
};

/// Whether the scene at (x, y) is a step nearer than the anchor. A surface that runs smoothly back to the anchor, as a
/// floor does to what rests on it, does not count.
bool hides(const Depth& depth, const FilledPixels& filled, const Anchor& object, int x, int y);

/// Whether the surface at (x, y) in `z`, which is the depth or a calmer copy, does run back to the anchor so.
bool runs_back_to(const Anchor& object, const Depth& depth, const View& z, int x, int y);

}  // namespace limn::kernels
