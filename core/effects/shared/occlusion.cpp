#include "core/effects/shared/occlusion.h"

#include "core/scene/reading.h"
#include "kernels/filter/convolve.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/reading/occlusion.h"

namespace limn {

void Occlusion::want(Needs& needs, bool exact) const {
  if (!on_ || exact) return;
  needs.use(Pass::depth);
  if (!by_default_) needs.prefer(Pass::depth, "--occlusion does nothing without a depth pass; name one with --depth");
}

Plane Occlusion::occluders(const Stage& stage, const Matte& matte, const Box& region) const {
  if (!on(stage)) return {};
  const Shape shape = plane_shape(stage.scene, stage.selection, matte);
  return find_occluders(stage.view(*shape.matte), *shape.depth, *shape.softness, intersect(region, stage.canvas()));
}

Plane Occlusion::holdout(const Stage& stage, const Matte& matte, const Box& region) const {
  Plane hard = occluders(stage, matte, region);
  if (hard.empty()) return hard;
  Plane soft = convolve(hard.view(), kernels::tent_taps, kernels::tent_taps);
  kernels::for_each_row(hard.box(),
                        [&](int y) { kernels::maximum(soft.row(y), hard.row(y), soft.row(y), hard.box().width()); });
  return soft;
}

}  // namespace limn
