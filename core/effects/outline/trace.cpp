// How far a band reaches from each point of a contour. A part has its whole band where it is in front, and none where
// something hides it. Two parts that touch share one band, which slides onto the farther as the step between them
// opens.
#include <numeric>

#include "core/effects/outline/band.h"
#include "core/effects/shared/fade.h"
#include "kernels/image/counting_sort.h"
#include "kernels/image/parallel.h"
#include "kernels/lines/arc_fitting.h"
#include "kernels/lines/borders.h"
#include "kernels/lines/sides.h"

namespace limn::outline {
namespace {

using kernels::Pixel;
using kernels::Stroke;
using kernels::StrokePoint;

/// The part that has most of the pixel, or of those around it.
Id part_at(const kernels::Coverage& parts, Pixel pixel) {
  kernels::Coverage::Share most{parts.label(pixel), 0};
  for (const kernels::Coverage::Share& share : parts.mixture(pixel)) {
    if (share.id != 0 && share.amount > most.amount) most = share;
  }
  return most.id;
}

/// For each point of the stroke, the sharp corner that it is at, if any.
std::vector<std::shared_ptr<const kernels::Mitre>> mitres_of(const Stroke& stroke, double aspect) {
  std::vector<std::shared_ptr<const kernels::Mitre>> mitres(stroke.size());
  for (const kernels::Corner& corner : corners_on_screen(stroke, aspect)) {
    if (corner.mitre() > kernels::mitre_limit) continue;
    const double side = dot(across(corner.in), corner.outward()) > 0 ? 1 : -1;
    const auto mitre = shared(kernels::Mitre{{corner.apex.x / aspect, corner.apex.y},
                                             across(corner.in) * side,
                                             across(corner.out) * side,
                                             static_cast<float>(corner.mitre())});
    for (int i = corner.first; i <= corner.last; ++i) mitres[(i + stroke.size()) % stroke.size()] = mitre;
  }
  return mitres;
}

struct Tracer {
  const Stage& stage;
  const Parts& parts;
  const kernels::Coverage &by_part, &shapes;
  const Depth* depth;
  Occluders occluders;

  /// Adds the point of the band that the shape on one side has there, if it has one.
  void add_side(const Stroke& stroke, const kernels::SideAnchors& anchors, int i, bool is_front,
                const std::shared_ptr<const kernels::Mitre>& mitre, PartPoints& found) const {
    if (!is_front && (stroke[i].wire() != 0 || stroke[i].behind_id == 0)) return;
    StrokePoint point = stroke[i];
    if (!is_front) point.swap_sides();
    const Id part = &by_part == &shapes ? point.front_id : part_at(by_part, point.front);
    if (point.front_id == 0 || part == 0 || !parts.styles[part - 1].has_band()) return;
    // Under blur the lead is noisy, and would show in a seam, so the front part takes all of the band.
    constexpr kernels::Smoothstep too_soft_to_share{0.3, 2};
    const float lead = (point.lead + kernels::clear_lead * too_soft_to_share(point.softness)) * (is_front ? 1 : -1);
    const bool on_seam = point.wire() == 0 && point.behind_id != 0 && parts.styles[point.behind_id - 1].has_band();
    const bool can_hide = occluders == Occluders::anything || (occluders != Occluders::none && point.behind_id != 0);
    // Points that are only just behind a neighbour stay, with no width, so that the band's round ends do not spill over
    // that neighbour.
    if (on_seam ? lead <= -kernels::clear_lead : can_hide && lead <= -1) return;

    const kernels::Anchor anchor =
        depth != nullptr ? anchors[i][is_front ? 0 : 1] : kernels::Anchor{point.front.x, point.front.y};
    const kernels::Point along = stroke.direction(i), aside = across(along) * (1 + point.softness);
    std::array sides{point.front, point.behind};
    // Under blur, grain can turn two neighbours round.
    if (point.softness != 0)
      sides = {pixel_at(point.at + aside, stage.canvas()), pixel_at(point.at - aside, stage.canvas())};
    const float inner = shapes.of(point.front_id, sides[0]);
    if (inner < 1 && inner < shapes.of(point.front_id, sides[1])) std::swap(sides[0], sides[1]);
    ContourPoint own = contour_point(stage, parts.styles[part - 1], point, along, sides[0], sides[1], anchor);
    // On the inside of a turn, the band is sharp by itself.
    if (mitre && parts.styles[part - 1].corners == Corners::sharp && point.wire() == 0 &&
        dot(mitre->first + mitre->second, {own.normal_x, own.normal_y}) < 0)
      own.mitre = mitre;
    if (on_seam && lead < 1) {
      own.reach *= std::max((1 + lead) / 2, 0.0f);
      own.is_on_seam = true;
    }
    found.emplace_back(part, own);
  }
};

}  // namespace

ContourPoint contour_point(const Stage& stage, const Style& style, const kernels::StrokePoint& point,
                           kernels::Point along, Pixel inside, Pixel outside, kernels::Anchor anchor) {
  kernels::Point inward = unit(across(kernels::Point{along.x * stage.aspect(), along.y}));
  if (dot(inward, centre_of(inside) - centre_of(outside)) < 0) inward = inward * -1;
  const double width =
      style.world_width
          ? stage.within_limit(*style.world_width * stage.scene.pixels_per_unit(anchor.z, "--world-width"),
                               "--world-width")
          : stage.pixels(style.width);
  const Pixel pixel = pixel_at(point.at, stage.canvas());
  return {point.at,
          static_cast<float>(inward.x),
          static_cast<float>(inward.y),
          pixel.x,
          pixel.y,
          static_cast<float>(point.half_thickness + width),
          point.softness,
          nullptr,
          anchor,
          point.visibility * fade_of_surface(stage, kernels::centre_of({anchor.x, anchor.y}), anchor.z)};
}

std::vector<Band> bands_of(std::span<const PartPoints> found, const Parts& parts, const Band& pattern, bool merge) {
  struct Entry {
    int x, y, part;
    const ContourPoint* point;
  };
  std::vector<Entry> entries;
  entries.reserve(std::transform_reduce(found.begin(), found.end(), std::size_t{0}, std::plus(), std::ranges::size));
  for (const PartPoints& some : found) {
    for (const auto& [part, point] : some)
      entries.push_back({point.pixel_x, point.pixel_y, static_cast<int>(part), &point});
  }
  for (const auto key : {&Entry::x, &Entry::y, &Entry::part}) kernels::sort_by_number(entries, key);
  std::vector<Band> bands(parts.styles.size(), pattern);
  kernels::for_each_index(static_cast<int>(bands.size()), 1, [&](int i) {
    const std::span own(std::ranges::upper_bound(entries, i, {}, &Entry::part),
                        std::ranges::upper_bound(entries, i + 1, {}, &Entry::part));
    bands[i].id = merge ? pattern.id : i + 1;
    bands[i].style = &parts.styles[i];
    bands[i].points.reserve(own.size());
    for (const Entry& entry : own) bands[i].points.push_back(*entry.point);
  });
  std::erase_if(bands, [](const Band& band) { return band.points.empty(); });
  return bands;
}

std::vector<Band> trace_bands(const Stage& stage, const Parts& parts, const Stratum& stratum, const Depth* depth,
                              Occluders occluders, bool merge) {
  Stratum traced = stratum;
  if (merge) traced.shapes = shared(stratum.shapes->relabelled(stratum.shapes->box(), [](Id) { return 1; }));
  kernels::Strokes strokes = trace_shapes(traced);
  for_each_stroke(strokes, [](Stroke& stroke) {  // A sharp contour is left as it is, to meet the picture's own edge.
    if (std::ranges::any_of(stroke.points, [](const StrokePoint& point) { return point.softness > 0; }))
      fit_arcs(stroke);
  });
  std::vector<kernels::SideAnchors> anchors(strokes.size());
  order_sides(strokes, traced.shapes.get(), depth, stage.canvas(), anchors);

  const bool any_sharp = std::ranges::count(parts.styles, std::optional(Corners::sharp), &Style::corners) > 0;
  const Tracer tracer{stage, parts, *stratum.shapes, *traced.shapes, depth, occluders};
  std::vector<std::vector<PartPoints>> by_stroke(strokes.size());
  for_each_stroke(strokes, [&](Stroke& stroke, int number) {
    const auto mitres = any_sharp ? mitres_of(stroke, stage.aspect()) : decltype(mitres_of(stroke, 1))();
    const auto add = [&](int k, PartPoints& found) {  // All the fronts, and then all the other sides.
      const int i = k % stroke.size();
      if (stroke[i].strength >= 0.5f)
        tracer.add_side(stroke, anchors[number], i, k == i, any_sharp ? mitres[i] : nullptr, found);
    };
    by_stroke[number] =
        kernels::collect_parts<PartPoints::value_type>(0, 2 * stroke.size(), kernels::points_worth_a_task, add);
    stroke = {};
  });
  std::vector<PartPoints> found;
  for (std::vector<PartPoints>& some : by_stroke) std::ranges::move(some, std::back_inserter(found));
  return bands_of(found, parts, {traced.shapes, 1, nullptr, depth}, merge);
}

}  // namespace limn::outline
