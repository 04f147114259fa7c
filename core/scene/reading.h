#pragma once

#include "core/scene/selection.h"
#include "kernels/reading/reading.h"

/// A scene's passes as kernels/reading reads them. Each reading is made on first use, and kept with the scene.
namespace limn {

using kernels::Detail;
using kernels::Reading;
using kernels::Stratum;

/// An opaque, sharp index pass has no strata, visibility or softness, which need the whole frame to be read.
bool is_sharp_opaque_index(const Scene& scene, const IdPass* pass);

/// A shape's bounds, with the pixels that its contour and the slices through its wires may need.
Box with_contour_margin(const Box& bounds, const Scene& scene);

/// Of one of the scene's ID passes or, given null, of its depth alone. It takes index 0 for no object.
Reading read_objects(const Scene& scene, const IdPass* pass);
/// The same, but it may lack the strata, which saves reading a sharp, opaque index pass at all.
Reading read_visibility_and_softness(const Scene& scene, const IdPass* pass);
/// Its strata around the bounds, with each ID replaced as Coverage::relabelled does. They are not kept. Index 0
/// is replaced only in a sharp, opaque index pass.
std::vector<Stratum> read_relabelled(const Scene& scene, const IdPass& pass, const Box& bounds,
                                     const kernels::Coverage::Labels& label_of);
/// Of a matte, as one object whose ID is 1, around the matte's bounds.
Reading read_matte(const Scene& scene, const Matte& matte);

/// For people to look at, over the canvas and from 0 to 1: the frame's visibility, and its softness, which is white
/// from a sigma of 4 pixels.
inline constexpr std::array reading_view_names{"visibility", "softness"};
Plane reading_view(const Scene& scene, std::string_view name);

/// Some objects of a pass as one shape, whose ID is 1.
Stratum as_stratum(const Scene& scene, const IdPass& pass, const std::set<Id>& ids);
Stratum as_stratum(const Scene& scene, const Matte& matte);
/// If the groups are just some objects of one pass, those.
std::optional<Selected> as_objects(const std::vector<Selected>& groups);

/// A shape for the effects that work on planes.
struct Shape {
  Matte matte;  ///< As if it were opaque, and nothing stood between it and the eye but what hides it wholly.
  std::shared_ptr<const kernels::CellMap> softness;
  std::shared_ptr<const Depth> depth;  ///< Of what may hide it. Null if the scene has none.
};
/// Whatever is finer than `detail` pixels is merged.
Shape plane_shape(const Scene& scene, const Selected& item, double detail = 0);
/// `coverage` is all that is selected, or any other matte.
Shape plane_shape(const Scene& scene, const Selection& selection, const Matte& coverage, double detail = 0);

/// What a selection's entries ask to have merged. size_of(style) is in pixels.
std::vector<Detail> details_of(const Selection& selection, const std::function<double(const std::any&)>& size_of);

}  // namespace limn
