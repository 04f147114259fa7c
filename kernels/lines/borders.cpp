// A border runs wherever the object that covers most of a pixel changes. A wire may never cover most of one, or do so
// only now and then, so its centre line is traced too, and takes the place of the beads that its borders make.
#include "kernels/lines/borders.h"

#include "kernels/image/parallel.h"
#include "kernels/lines/linking.h"
#include "kernels/lines/point_grid.h"
#include "kernels/lines/wires.h"
#include "kernels/reading/softness.h"

namespace limn::kernels {
namespace {

/// Gives it its visibility and softness. Returns how far grain may have moved it.
float read_point(StrokePoint& point, const Stratum& stratum) {
  point.visibility = visibility_at(*stratum.visibility, point.at);
  point.softness = stratum.softness->at(point.at);
  return edge_noise_of(point.softness, point.visibility);
}

/// A grainy border is less surely placed, and the islands that grain makes fade.
void read_border(Stroke& border, const Stratum& stratum) {
  constexpr Smoothstep outgrows_noise{6, 12};  // The length of a loop, in sigmas.
  constexpr float tolerance_per_sigma = 0.25f;
  const double extent = border.closed ? border.extent() : INFINITY;
  for_each_point(border, [&](int i) {
    StrokePoint& point = border.points[i];
    point.front_id = stratum.shapes->label(point.front);
    point.behind_id = stratum.shapes->label(point.behind);
    const float noise = read_point(point, stratum);
    if (noise <= 0) return;
    point.strength = outgrows_noise(extent / noise);
    point.tolerance = {point.tolerance.x + tolerance_per_sigma * noise,
                       point.tolerance.y + tolerance_per_sigma * noise};
  });
}

/// No real wire shows through grain.
void read_wire(Stroke& wire, const Stratum& stratum) {
  for (int i = 0; i < wire.size(); ++i) {
    StrokePoint& point = wire.points[i];
    point.behind = pixel_at(point.at + across(wire.direction(i)) * 2, stratum.shapes->box());
    point.behind_id = stratum.shapes->label(point.behind) != point.front_id ? stratum.shapes->label(point.behind) : 0;
    point.strength *= 1 - spoiled_by_blur(read_point(point, stratum));
  }
}

/// Takes away those strokes for which may_go(stroke), if they lie all along the others' points of full strength.
void drop_those_along(Strokes& strokes, const Strokes& others, const Box& box, auto may_go) {
  constexpr double near = 1;  // Half of the thickest wire, and half of the way to its next point.
  if (strokes.empty() || others.empty()) return;
  PointGrid grid(box);
  for (const Stroke& stroke : others) {
    for (const StrokePoint& point : stroke.points) {
      if (point.strength == 1) grid.add(point.at);
    }
  }
  for_each_stroke(strokes, [&](Stroke& stroke) {
    const auto is_along = [&](const StrokePoint& point) {
      return grid.nearest(point.at, near).number != PointGrid::none;
    };
    if (may_go(stroke) && std::ranges::all_of(stroke.points, is_along)) stroke.points.clear();
  });
  std::erase_if(strokes, [](const Stroke& stroke) { return stroke.points.empty(); });
}

}  // namespace

Strokes trace_shapes(const Stratum& stratum) {
  constexpr double same_junction = 0.01;  // Borders have no gaps, and are joined only at junctions.
  const Box& box = stratum.shapes->box();
  if (box.empty()) return {};
  Strokes borders, wires;
  for_each_index(2, 1, [&](int side_by_side) {
    if (side_by_side == 0) borders = link_crossings(find_crossings(*stratum.shapes), box, same_junction);
    if (side_by_side == 1) wires = trace_wires(*stratum.shapes);
  });
  for_each_stroke(borders, [&](Stroke& border) { read_border(border, stratum); });
  for_each_stroke(wires, [&](Stroke& wire) { read_wire(wire, stratum); });
  drop_those_along(borders, wires, box, [](const Stroke& border) { return border.closed; });
  drop_those_along(wires, borders, box, [](const Stroke&) { return true; });  // These only fill a sliver.
  std::ranges::move(wires, std::back_inserter(borders));
  return borders;
}

}  // namespace limn::kernels
