#pragma once

#include "core/effects/effect.h"
#include "kernels/lines/contour.h"

/// The steps of `limn outline`: parts, a band for each, and one coat of them all.
namespace limn::outline {

using kernels::ContourPoint;
using kernels::RunMatte;
using SharedRuns = std::shared_ptr<const RunMatte>;

/// What may differ from one object to the next.
struct Style {
  double width = 3;
  std::optional<double> world_width{};
  Color color{};

  Params params();
};

/// What is outlined as one.
struct Part {
  SharedRuns matte;
  Style style;

  bool has_band() const { return style.world_width.value_or(style.width) > 0; }
};

/// What holds for every band of a frame.
struct Setting {
  enum class Hiding { none, by_selection, by_anything };

  const Stage& stage;
  Hiding hiding = Hiding::none;
  /// All the parts, and those of them that have a band. Null where there is no need to tell one part from the others.
  SharedRuns selected{}, banded{};

  const Depth* depth = stage.scene.depth.get();
  const Depth* depth_to_poll = depth;  ///< For blurred parts: see kernels::for_polling.

  /// Whether the scene at (x, y) is in front of a band that comes from that anchor of the shape, if it has one.
  bool hides(const RunMatte* shape, const kernels::Anchor& anchor, int x, int y) const;
  /// How much of a band is lost at a pixel that is in front of it.
  float loss_at(int x, int y) const { return hiding == Hiding::by_selection ? selected->value(x, y) : 1; }
  /// In pixel heights, at that depth.
  float width(const Style& style, float z) const;
};

/// An estimate of what lies behind a blurred edge. It has no hue, since taking out a wrong one would tint the band.
struct Backdrop {
  Plane brightness;  ///< The sum of red, green and blue.
  Plane alpha;
};

/// One part's band: that of its contour or, where some of its edge is blurred, a plane.
struct Band {
  SharedRuns shape;  ///< What it goes around. Null for inner lines.
  Rgb color{};
  float opacity = 1;
  std::vector<ContourPoint> points{};
  Plane blurred{};
  Backdrop backdrop{};  ///< With `blurred`, wherever that meets the shape's box.
};

struct Parts {
  std::vector<Part> each;  ///< In the order of the items, less those that are not in the frame.
  SharedRuns selected, banded;
};

/// In one pass over the IDs, however many items there are. The two unions are made only of several parts.
Parts find_parts(const std::vector<Selected>& items, const Box& canvas);

/// By the depth at each part's middle row.
void sort_far_to_near(std::vector<Part>& parts, const Depth& depth);

/// The band of `part` along the contour of `shape`, which is the part itself or a merged shape that holds it.
Band trace_band(Setting setting, const Part& part, const SharedRuns& shape, kernels::Contour contour);

/// Turns the band into a plane that is as soft as the part's edge is, and no softer.
void blur_band(const Setting& setting, const Part& part, float width, Band& band);

/// The places where a surface passes in front of another, row by row, with a reach from 0 to 1.
std::vector<ContourPoint> find_overlaps(const Stage& stage);

/// The band along those overlaps at which `part` is in front of `shape`.
Band trace_inner_band(const Setting& setting, const Part& part, const RunMatte& shape,
                      std::span<const ContourPoint> overlaps);

/// The bands, from the bottom, as one coat.
Coat paint_bands(const Setting& setting, const std::vector<Band>& bands);

}  // namespace limn::outline
