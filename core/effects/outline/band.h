#pragma once

#include "core/effects/effect.h"
#include "core/effects/shared/corners.h"
#include "core/scene/reading.h"
#include "kernels/lines/band.h"
#include "kernels/lines/stroke.h"

/// The steps of `limn outline`: parts, a band for each, and one coat of them all.
namespace limn::outline {

using kernels::ContourPoint;

/// What may differ from one object to the next.
struct Style {
  double width = 3, detail = 0;
  std::optional<double> world_width{};
  Color color{};
  std::optional<Corners> corners{};

  Params params();
  bool operator==(const Style&) const = default;
  bool has_band() const { return world_width.value_or(width) > 0; }
};

/// What is outlined, each as one. The part at index i has the ID i + 1 in the strata.
struct Parts {
  std::vector<Style> styles;  ///< With their colours as working values.
  std::vector<Stratum> strata;
};

/// At a cost that does not grow with the number of items.
Parts find_parts(const Stage& stage, const std::vector<Selected>& items);

/// What hides a band where it is nearer.
enum class Occluders { none, other_parts, anything };

/// One part's band, as the points of its contour.
struct Band {
  std::shared_ptr<const kernels::Coverage> shapes;  ///< Null for inner lines.
  Id id = 0;                                        ///< Of the shape that it goes round.
  const Style* style = nullptr;
  const Depth* depth = nullptr;        ///< Of what may hide it.
  std::vector<ContourPoint> points{};  ///< In order of their pixels.
};

/// Points, each with the ID of its part.
using PartPoints = std::vector<std::pair<Id, ContourPoint>>;
/// Sorts the points into bands, which are otherwise like `pattern`. With `merge`, all go round its shape.
std::vector<Band> bands_of(std::span<const PartPoints> found, const Parts& parts, const Band& pattern, bool merge);

/// The bands of one stratum, in the order of their parts. With `merge`, its parts are one shape. `depth` may be null.
std::vector<Band> trace_bands(const Stage& stage, const Parts& parts, const Stratum& stratum, const Depth* depth,
                              Occluders occluders, bool merge);

/// The bands along which a part passes in front of itself or, with `merge`, of any part.
std::vector<Band> trace_inner_bands(const Stage& stage, const Parts& parts, bool merge);

/// The band's point on one side of a line that runs `along`, with its full reach. `inside` is a pixel on that side.
ContourPoint contour_point(const Stage& stage, const Style& style, const kernels::StrokePoint& point,
                           kernels::Point along, kernels::Pixel inside, kernels::Pixel outside, kernels::Anchor anchor);

/// The bands as one coat, with the nearer ones on top.
Coat paint_bands(const Stage& stage, std::vector<Band> bands, Occluders occluders);

}  // namespace limn::outline
