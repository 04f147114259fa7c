// Lines are found in six stages, which docs/lines.md shows in pictures:
//   1. Borders are traced, and each point learns which side is in front: borders.cpp and sides.cpp. They are exact, so
//      they skip stages 3 and 4 and the fading in 6, and fade only where coverage is grainy or a wire is short.
//   2. Steps and turns are detected and linked: steps.cpp and turns.cpp.
//   3. Their evidence becomes strength (hysteresis.cpp), less where blur or merged detail spoils it (apply_reading
//      and fade_finer_than).
//   4. Short stretches fade: fade_short_stretches.
//   5. Strokes are fitted with arcs: arc_fitting.cpp.
//   6. What several detectors found is kept once, and ends are joined: line_set.cpp and line_ends.cpp. Flanks and lone
//      specks fade. Steps and turns then learn their sides too.
// Softness and visibility are not decided here. They are copied from the frame's reading.
#include "kernels/lines/find_strokes.h"

#include "kernels/lines/arc_fitting.h"
#include "kernels/lines/borders.h"
#include "kernels/lines/crowding.h"
#include "kernels/lines/hysteresis.h"
#include "kernels/lines/line_set.h"
#include "kernels/lines/sides.h"
#include "kernels/lines/steps.h"
#include "kernels/lines/turns.h"
#include "kernels/reading/softness.h"

namespace limn::kernels {
namespace {

/// Detectors run side by side, and their lines are then merged in order.
struct Detector {
  LineKind kind;
  std::function<Strokes()> trace;
};

Strokes borders(const Stratum& stratum, const LinePasses& passes, bool has_object_ids) {
  Strokes strokes = trace_shapes(stratum);
  order_sides(strokes, stratum.shapes.get(), stratum.depth_or(passes.depth), passes.frame);
  if (has_object_ids) return strokes;
  for_each_stroke(strokes, [](Stroke& border) {
    for (StrokePoint& point : border.points) point.front_id = point.behind_id = 0;
  });
  return strokes;
}

Strokes folds(const Relief& relief, double degrees) {
  // A lesser step is a pair of folds. This is a little over the usual depth step, so that no line falls between.
  constexpr float step_share = 0.0075f;
  Strokes strokes = trace_turns(shape_normals(relief, step_share), {degrees});
  const float chord = chord_of(degrees);
  for_each_stroke(strokes, [&](Stroke& stroke) {
    for (StrokePoint& point : stroke.points) {
      point.at = point.at + Point{0.5, 0.5};
      point.evidence = std::max(point.evidence - relief.slope_noise(pixel_at(point.at, relief.box())) / chord, 0.0f);
    }
  });
  return strokes;
}

/// From the most exact down. `objects` have their detail merged. The detectors refer to all four.
std::vector<Detector> detectors_of(const LinePasses& passes, const LineSettings& settings,
                                   const std::vector<Stratum>& objects, const std::optional<Relief>& relief) {
  constexpr double spans_in_height = 180;  // A rounded edge takes more pixels in a larger frame.
  constexpr float least_contrast = 0.15f;  // About 22 of 255 levels in every channel.
  std::vector<Detector> all;
  const auto add = [&](LineKind kind, bool has_pass, std::function<Strokes()> trace) {
    if (has_pass && settings.kinds.has(kind)) all.push_back({kind, std::move(trace)});
  };
  const auto add_borders = [&](LineKind kind, const std::vector<Stratum>& strata) {
    for (const Stratum& one : strata)
      add(kind, true, [&] { return borders(merged(one, passes.details), passes, false); });
  };
  add_borders(LineKind::silhouette, passes.silhouette);
  for (const Stratum& stratum : objects) add(LineKind::objects, true, [&] { return borders(stratum, passes, true); });
  add_borders(LineKind::objects, passes.masks);
  add_borders(LineKind::materials, passes.materials);
  add(LineKind::depth, relief.has_value(),
      [&] { return trace_steps(*relief, static_cast<float>(settings.depth_step)); });

  // Over a wide span a turn has no one peak, so it is traced on wider pixels too.
  const double span = passes.frame_height / spans_in_height;
  const int scale = std::max(static_cast<int>(std::lround(span / sharpest_span)), 1);
  const bool draws_contours = all.empty();  // Only if neither borders nor steps do, which place them better.
  const Turn sharp{settings.crease_angle, scale > 1 ? sharpest_span : span, draws_contours};
  const Turn rounded{settings.crease_angle, span / scale};
  const Vectors* normals = passes.normals;
  add(LineKind::creases, normals != nullptr, [=] { return trace_turns(*normals, sharp); });
  add(LineKind::creases, normals != nullptr && scale > 1, [=] { return trace_turns(*normals, rounded, scale); });

  add(LineKind::folds, relief.has_value(), [&] { return folds(*relief, settings.crease_angle); });
  add(LineKind::albedo, passes.albedo != nullptr, [&] { return trace_color_edges(*passes.albedo, least_contrast); });
  return all;
}

/// Any blur speckles depth. Normals and albedo are averages, and hold until it outgrows the span that they are
/// measured over.
void apply_reading(Stroke& stroke, const Reading& reading) {
  const bool is_averaged = stroke.kind == LineKind::creases || stroke.kind == LineKind::albedo;
  for (StrokePoint& point : stroke.points) {
    point.softness = reading.softness->at(point.at);
    point.visibility = visibility_at(*reading.visibility, point.at);
    point.strength *= 1 - spoiled_by_blur(point.softness / (is_averaged ? sharpest_span * stroke.scale : 1));
  }
}

/// Takes away the points on the edge of a strand that is no longer there once detail is merged.
void drop_merged_away(Stroke& stroke, const Coverage& before, const Coverage& after) {
  for (StrokePoint& point : stroke.points) {
    const Pixel pixel = pixel_at(point.at, after.box());
    if (after.mixture(pixel).empty() && before.of(after.label(pixel), pixel) < solid_coverage) point.strength = 0;
  }
}

/// Stages 1 to 5.
Strokes detect(const Detector& detector, const LinePasses& passes, const std::vector<Stratum>& objects) {
  Strokes strokes = detector.trace();
  for_each_stroke(strokes, [&](Stroke& stroke) {
    stroke.kind = detector.kind;
    if (stroke.is_border()) return fit_arcs(stroke);
    (stroke.kind == LineKind::folds ? apply_threshold : apply_hysteresis)(stroke);
    apply_reading(stroke, passes.reading);
    for (std::size_t i = 0; i < objects.size() && !passes.details.empty(); ++i)
      drop_merged_away(stroke, *passes.objects[i].shapes, *objects[i].shapes);
  });
  if (strokes.empty() || strokes[0].is_border()) return strokes;
  for (const Detail& detail : passes.details) fade_finer_than(detail, strokes, passes.frame);
  for_each_stroke(strokes, [&](Stroke& stroke) {
    fade_short_stretches(stroke, passes.frame);
    if (stroke.shows()) return fit_arcs(stroke);
    stroke = {};
  });
  std::erase_if(strokes, [](const Stroke& stroke) { return stroke.points.empty(); });
  return strokes;
}

}  // namespace

Strokes find_strokes(const LinePasses& passes, const LineSettings& settings) {
  constexpr double neighbourhoods_in_height = 60;
  assert(!passes.frame.empty() && passes.frame_height > 0);
  std::vector<Stratum> objects;
  for (const Stratum& stratum : passes.objects) objects.push_back(merged(stratum, passes.details));
  std::optional<Relief> relief;
  if (passes.depth != nullptr && (settings.kinds.has(LineKind::depth) || settings.kinds.has(LineKind::folds)))
    relief.emplace(*passes.depth, passes.camera);
  const std::vector<Detector> detectors = detectors_of(passes, settings, objects, relief);

  std::vector<Strokes> found(detectors.size());
  LineSet set{passes.frame};
  const auto merge = [&](int i) { merge_into(set, std::move(found[i])); };
  pipeline(
      static_cast<int>(found.size()), [&](int i) { found[i] = detect(detectors[i], passes, objects); }, merge);
  Strokes lines = finish_lines(std::move(set));
  // Borders come first, and know their sides already.
  order_sides({std::ranges::partition_point(lines, &Stroke::is_border), lines.end()}, nullptr, passes.depth,
              passes.frame);
  if (settings.limits_widths) limit_widths(lines, passes.frame, passes.frame_height / neighbourhoods_in_height);
  return lines;
}

}  // namespace limn::kernels
