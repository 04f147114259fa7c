// Lines are found in six stages, which docs/lines.md shows in pictures:
//   1. Borders are traced, and each point learns which side is in front: borders.cpp and sides.cpp. They are exact, so
//      they skip stages 3 and 4, and fade only where coverage is grainy or a wire is short.
//   2. Steps and turns are detected and linked: steps.cpp and turns.cpp.
//   3. Their evidence becomes strength (hysteresis.cpp), less where blur or merged detail spoils it (apply_reading
//      and fade_finer_than).
//   4. Points that no arc supports fade: tensor_voting.cpp.
//   5. Traces are fitted with arcs: arc_fitting.cpp.
//   6. What several detectors found is kept once, and ends are joined: line_set.cpp and line_ends.cpp. Flanks and lone
//      specks fade. Steps and turns then learn their sides too.
// Softness and visibility are not decided here. They are copied from the frame's reading.
#include "kernels/lines/find_strokes.h"

#include "kernels/image/parallel.h"
#include "kernels/lines/arc_fitting.h"
#include "kernels/lines/borders.h"
#include "kernels/lines/crowding.h"
#include "kernels/lines/hysteresis.h"
#include "kernels/lines/line_set.h"
#include "kernels/lines/sides.h"
#include "kernels/lines/steps.h"
#include "kernels/lines/tensor_voting.h"
#include "kernels/lines/turns.h"
#include "kernels/reading/softness.h"

namespace limn::kernels {
namespace {

Box frame_of(const LinePasses& passes) {
  if (!passes.frame.empty()) return passes.frame;
  if (passes.depth != nullptr) return passes.depth->z.box();
  if (passes.normals != nullptr) return (*passes.normals)[0].box();
  if (passes.albedo != nullptr) return (*passes.albedo)[0].box();
  Box frame;
  for (const auto* strata : {&passes.objects, &passes.materials, &passes.silhouette, &passes.masks}) {
    for (const Stratum& stratum : *strata) frame = unite(frame, stratum.shapes->box());
  }
  return frame;
}

int height_of(const LinePasses& passes, const Box& frame) {
  return passes.frame_height > 0 ? passes.frame_height : frame.height();
}

/// One detector's share of the work. Detectors run side by side, and their lines are then added in order.
struct Detector {
  LineKind kind;
  std::function<Traces()> trace;
  bool finds_borders = false;
  int scale = 1;  ///< How many of the frame's pixels each of its own is wide.
  Traces found{};
};

class Finder {
 public:
  Finder(const LinePasses& passes, const LineSettings& settings, const Box& frame)
      : passes_(passes), settings_(settings), frame_(frame) {
    for (const Stratum& stratum : passes.objects) merged_objects_.push_back(merged(stratum, passes.details));
    add_borders(LineKind::silhouette, passes.silhouette);
    for (const Stratum& stratum : merged_objects_) add({LineKind::objects, [&] { return borders(stratum); }, true});
    add_borders(LineKind::objects, passes.masks);
    add_borders(LineKind::materials, passes.materials);
    if (passes.depth != nullptr && (wants(LineKind::depth) || wants(LineKind::folds)))
      relief_.emplace(*passes.depth, passes.camera);
    if (relief_) add({LineKind::depth, [this] { return steps(); }});
    if (passes.normals != nullptr) add_creases();
    if (relief_) add({LineKind::folds, [this] { return folds(); }});
    if (passes.albedo != nullptr) add({LineKind::albedo, [this] { return painted_borders(); }});
  }

  std::vector<LineSet::Line> lines() && {
    LineSet lines(frame_);
    const auto merge = [&](int i) {
      Detector& detector = detectors_[i];
      if (detector.finds_borders) {
        lines.add_borders(std::move(detector.found), detector.kind);
      } else {
        lines.add_measured(std::move(detector.found), detector.kind, detector.scale);
      }
    };
    pipeline(
        static_cast<int>(detectors_.size()), [&](int i) { run(detectors_[i]); }, merge);
    std::vector<LineSet::Line> kept = std::move(lines).finish();
    Traces measured;  // Borders know their sides already.
    for (LineSet::Line& line : kept) measured.push_back(line.is_border ? Trace() : std::move(line.trace));
    order_sides(measured, nullptr, passes_.depth, frame_);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      if (!kept[i].is_border) kept[i].trace = std::move(measured[i]);
    }
    return kept;
  }

 private:
  bool wants(LineKind kind) const { return settings_.kinds.has(kind); }

  void add(Detector detector) {
    if (wants(detector.kind)) detectors_.push_back(std::move(detector));
  }

  void add_borders(LineKind kind, const std::vector<Stratum>& strata) {
    for (const Stratum& stratum : strata) {
      const auto trace = [&] {
        Traces traces = borders(merged(stratum, passes_.details));
        for_each_trace(traces, [](Trace& border) {  // These IDs are not those of objects.
          for (TracePoint& point : border.points) point.front_id = point.behind_id = 0;
        });
        return traces;
      };
      add({kind, trace, true});
    }
  }

  void add_creases() {
    constexpr double spans_in_height = 180;  // A rounded edge takes more pixels in a larger frame.
    const double span = height_of(passes_, frame_) / spans_in_height;
    // Over a wide span a turn has no one peak, so it is traced on wider pixels too.
    const int scale = std::max(static_cast<int>(std::lround(span / sharpest_span)), 1);
    const bool draws_contours = detectors_.empty();  // Only if neither borders nor steps do, which place them better.
    const Turn sharp{settings_.crease_angle, scale > 1 ? sharpest_span : span, draws_contours};
    const Turn rounded{sharp.degrees, span / scale};
    add({LineKind::creases, [=, this] { return trace_turns(*passes_.normals, sharp); }});
    if (scale > 1)
      add({LineKind::creases, [=, this] { return trace_turns(*passes_.normals, rounded, scale); }, false, scale});
  }

  Traces borders(const Stratum& stratum) const {
    Traces traces = trace_shapes(stratum);
    order_sides(traces, stratum.shapes.get(), stratum.depth_or(passes_.depth), frame_);
    return traces;
  }

  Traces steps() const { return trace_steps(*relief_, static_cast<float>(settings_.depth_step)); }

  Traces folds() const {
    // A lesser step is a pair of folds. This is a little over the usual depth step, so that no line falls between.
    constexpr float least_step = 0.0075f;
    Traces traces = trace_turns(shape_normals(*relief_, least_step), {settings_.crease_angle});
    const float chord = chord_of(settings_.crease_angle);
    for_each_trace(traces, [&](Trace& trace) {
      for (TracePoint& point : trace.points) {
        point.at = point.at + Point{0.5, 0.5};
        point.evidence = std::max(point.evidence - relief_->slope_noise(pixel_at(point.at, frame_)) / chord, 0.0f);
      }
    });
    return traces;
  }

  Traces painted_borders() const {
    constexpr float least_contrast = 0.15f;  // About 22 of 255 levels in every channel.
    return trace_color_edges(*passes_.albedo, least_contrast);
  }

  void run(Detector& detector) const {
    Traces& traces = detector.found = detector.trace();
    if (!detector.finds_borders) {
      for_each_trace(traces, [&](Trace& trace) {
        (detector.kind == LineKind::folds ? apply_threshold : apply_hysteresis)(trace);
        for (TracePoint& point : trace.points) apply_reading(point, detector);
      });
      for (const Detail& detail : passes_.details) fade_finer_than(detail, traces, frame_);
      fade_unsupported(traces, detector.scale, frame_);
    }
    for_each_trace(traces, [&](Trace& trace) {
      if (detector.finds_borders || trace.shows()) return fit_arcs(trace);
      trace.points.clear();
    });
    std::erase_if(traces, [](const Trace& trace) { return trace.points.empty(); });
  }

  /// Any blur speckles depth. Normals and albedo are averages, and hold until it outgrows the span that they are
  /// measured over.
  void apply_reading(TracePoint& point, const Detector& detector) const {
    const bool is_averaged = detector.kind == LineKind::creases || detector.kind == LineKind::albedo;
    point.softness = passes_.reading.softness->at(point.at);
    point.visibility = visibility_at(*passes_.reading.visibility, point.at);
    point.strength *= 1 - speckled_by_blur(point.softness / (is_averaged ? sharpest_span * detector.scale : 1));
    if (!passes_.details.empty() && is_merged_away(pixel_at(point.at, frame_))) point.strength = 0;
  }

  /// Whether the pixel is on the edge of a strand that is no longer there.
  bool is_merged_away(Pixel pixel) const {
    for (std::size_t i = 0; i < merged_objects_.size(); ++i) {
      const Coverage &before = *passes_.objects[i].shapes, &after = *merged_objects_[i].shapes;
      if (after.mixture(pixel).empty() && before.of(after.label(pixel), pixel) < solid_coverage) return true;
    }
    return false;
  }

  const LinePasses& passes_;
  const LineSettings& settings_;
  Box frame_;
  std::vector<Stratum> merged_objects_;
  std::optional<Relief> relief_;
  std::vector<Detector> detectors_;
};

}  // namespace

std::vector<Stroke> find_strokes(const LinePasses& passes, const LineSettings& settings) {
  const Box frame = frame_of(passes);
  if (frame.empty()) return {};
  std::vector<LineSet::Line> lines = Finder(passes, settings, frame).lines();
  std::vector<Stroke> strokes(lines.size());
  parallel_ranges(0, static_cast<int>(lines.size()), 64, [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      const auto& [kind, trace, is_border, scale, is_free] = lines[i];
      strokes[i] = {kind, {trace.points.begin(), trace.points.end()}, trace.closed, is_free[0], is_free[1]};
      lines[i].trace = {};
    }
  });
  constexpr double neighbourhoods_in_height = 60;
  if (settings.limits_widths) limit_widths(strokes, frame, height_of(passes, frame) / neighbourhoods_in_height);
  return strokes;
}

}  // namespace limn::kernels
