// Where an object passes in front of itself, the hull of the nearer part shows over the farther. These are ink's lines
// from depth, and they thin as the gap closes, as a hull sinks into the surface behind.
#include "core/effects/outline/band.h"
#include "kernels/lines/find_strokes.h"
#include "kernels/lines/sides.h"

namespace limn::outline {

std::vector<Band> trace_inner_bands(const Stage& stage, const Parts& parts, bool merge) {
  PartPoints found;
  for (const Stratum& stratum : parts.strata) {
    const kernels::Coverage& shapes = *stratum.shapes;
    const auto solid_part = [&](kernels::Pixel pixel) {
      const bool is_solid =
          shapes.box().contains(pixel.x, pixel.y) && shapes.of(0, pixel) < 1 - kernels::solid_coverage;
      return is_solid ? shapes.label(pixel) : 0;
    };
    const kernels::LinePasses inputs{.depth = stage.scene.depth.get(),
                                     .reading = {{}, {}, stratum.visibility, stratum.softness},
                                     .frame = stage.canvas()};
    for (const kernels::Stroke& stroke : find_strokes(inputs, {{kernels::LineKind::depth}})) {
      for (int i = 0; i < stroke.size(); ++i) {
        const kernels::StrokePoint& point = stroke[i];
        const Id part = solid_part(point.front), behind = solid_part(point.behind);
        if (part == 0 || (merge ? behind == 0 : behind != part)) continue;
        ContourPoint own = contour_point(stage, parts.styles[part - 1], point, stroke.direction(i, 1), point.front,
                                         point.behind, {point.front.x, point.front.y, point.depth});
        own.reach *= point.strength * kernels::Smoothstep{0, kernels::clear_lead}(point.lead);
        found.emplace_back(part, own);
      }
    }
  }
  return bands_of({&found, 1}, parts, {.shapes = nullptr, .depth = stage.scene.depth.get()}, false);
}

}  // namespace limn::outline
