#pragma once

#include <map>
#include <memory>

#include "kernels/reading/cell_map.h"
#include "kernels/reading/detail.h"
#include "kernels/surface/depth.h"

namespace limn::kernels {

/// Objects of which none is seen through another. Most frames have one stratum; a pane in front of things makes two.
/// Its parts never change, so copies share them.
struct Stratum {
  /// Coverage with the visibility divided out, as if every object were opaque, in clear air.
  std::shared_ptr<const Coverage> shapes;
  std::shared_ptr<const Plane> visibility = std::make_shared<Plane>();    ///< Empty if it is 1 everywhere.
  std::shared_ptr<const CellMap> softness = std::make_shared<CellMap>();  ///< Its reading's: see softness.h.
  /// The depth without the other strata, which are see-through. Null where the frame's own serves.
  std::shared_ptr<const Depth> depth{};

  const Depth* depth_or(const Depth* of_frame) const { return depth ? depth.get() : of_frame; }
};

/// Why the pixels of a frame are partly covered: at an anti-aliased edge, under blur, or by something see-through.
/// Lines, outlines, rims and occlusion take this from here, and estimate nothing themselves. How far the depth can be
/// trusted is its own Depth::uncertainty.
struct Reading {
  /// None if there was no coverage to read.
  std::vector<Stratum> strata;
  /// The objects that are not in the first stratum. See strata.h.
  std::map<std::uint32_t, int> stratum_of;
  /// How much reaches the eye of the surface that depth and normals show. Empty if it is 1 everywhere.
  std::shared_ptr<const Plane> visibility = std::make_shared<Plane>();
  std::shared_ptr<const CellMap> softness = std::make_shared<CellMap>();  ///< See softness.h.

  /// Whether every shape is just its object's coverage, but for the speckle of an index pass.
  bool is_opaque() const { return visibility->empty(); }
  int stratum_for(std::uint32_t id) const { return stratum_of.contains(id) ? stratum_of.at(id) : 0; }
};

/// `objects` is an ID pass or a mask, or has an empty box. The others may be null; `alpha` is the picture's.
Reading read_frame(Coverage objects, const Depth* depth, const Plane* alpha);

/// The stratum with those details merged.
Stratum merged(Stratum stratum, std::span<const Detail> details);

/// A plane of visibility at a point; 1 if it is empty.
inline float visibility_at(const Plane& visibility, Point at) {
  return visibility.empty() ? 1 : value_between(visibility, at);
}

}  // namespace limn::kernels
