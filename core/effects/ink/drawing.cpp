#include "core/effects/ink/drawing.h"

#include <cmath>

#include "core/effects/ink/flourish.h"
#include "core/effects/ink/owners.h"
#include "core/effects/ink/palette.h"
#include "core/effects/shared/fade.h"
#include "kernels/image/parallel.h"

namespace limn::ink {
namespace {

using kernels::Point;
using kernels::Stroke;
using kernels::StrokePoint;

/// A style that holds for fewer pixels along a stroke is the doubt at a junction, and gives way to its neighbour.
constexpr double shortest_run = 3;
/// The same for a name, which changes nothing that is seen, and flips where two objects touch.
constexpr double shortest_named_run = 8;
/// Another source claims a point if it finds most of the line within this many pixels. One that is near its threshold
/// would else leave dashes.
constexpr double claim_reach = 10;
/// Widths are evened out over this many pixels to each side, so that they swell and never step.
constexpr double easing_reach = 4;
/// A line thins away as it shrinks from this many times --min-length, so that it does not pop between frames.
constexpr double whole_above_min_length = 1.25;

/// Points begin..end-1 of a stroke.
struct Run {
  int begin, end;
  Label label;

  int size() const { return end - begin; }
};

double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

/// Whether it is the edge of something, and not a mark on a surface.
bool is_contour(LineKind kind) {
  return kind == LineKind::silhouette || kind == LineKind::objects || kind == LineKind::depth;
}

/// Cuts points begin..end-1 where label_of(i) changes. A run of fewer than `shortest` joins its neighbour.
std::vector<Run> runs_of(int begin, int end, int shortest, auto&& label_of) {
  std::vector<Run> runs, kept;
  for (int i = begin; i < end; ++i) {
    const Label label = label_of(i);
    if (runs.empty() || runs.back().label != label) runs.push_back({i, i, label});
    ++runs.back().end;
  }
  const int enough = std::min(shortest, std::ranges::max(runs, {}, &Run::size).size());
  for (const Run& run : runs) {
    if (run.size() >= enough && (kept.empty() || kept.back().label != run.label))
      kept.push_back({kept.empty() ? begin : run.begin, run.end, run.label});
    if (!kept.empty()) kept.back().end = run.end;
  }
  return kept;
}

double end_thinning(const Course& course, int i, double taper) {
  if (taper <= 0) return 1;
  const double way = std::min(course.to_free_end(i) / taper, 1.0);
  return way * (2 - way);
}

double length_thinning(const Stroke& stroke, const Course& course, double min_length) {
  const bool joins_lines = !stroke.closed && !stroke.first_is_free && !stroke.last_is_free;
  if (min_length <= 0 || (joins_lines && is_contour(stroke.kind))) return 1;  // Its loss would leave a gap.
  return std::clamp((course.length() / min_length - 1) / (whole_above_min_length - 1), 0.0, 1.0);
}

/// One stroke, and what its runs share. What only some styles need is worked out by the first that does.
struct Subject {
  const Stroke& stroke;
  Course course;
  std::vector<double> widths{};
  std::vector<Point> outwards{};
  std::map<double, std::vector<Rgb>> surface_colors{};  ///< By brightness.
};

class Stylist {
 public:
  Stylist(const Sheet& sheet, const Pen& pen, const Style& style, bool by_object)
      : sheet_(sheet),
        stage_(sheet.stage()),
        pen_(pen),
        owners_(sheet, style, pen.entries),
        space_(stage_, pen.hand.anchor),
        by_object_(by_object) {
    for (int i = 0; i < std::ssize(pen.entries); ++i) {
      for (const LineKind kind : kinds_by_rank) {
        if (pen.entries[i].sources.value_or(Sources()).kinds.has(kind)) entry_of_[index_of(kind)] = i;
      }
    }
  }

  std::vector<LabelledLine> lines_of(const Stroke& stroke) const {
    Subject subject{stroke, Course(stroke, stage_.aspect())};
    const Course& course = subject.course;
    const std::vector<Run> runs =
        runs_of(0, course.size(), course.points_in(shortest_run), [&](int i) { return label_of(subject, i); });
    subject.widths = widths_of(subject, runs);
    Flourish flourish(stage_, pen_.hand, space_, stroke, course,
                      [this](const StrokePoint& point) { return sheet_.in_frame(point.front); });
    std::vector<LabelledLine> lines;
    for (const Run& run : runs) {
      const Style style = style_of(run.label);
      if (style.width * style.scale == 0) continue;
      for (const Run& part : by_object_ ? named_runs(subject, run) : std::vector{run}) {
        kernels::PenLine line = line_of(subject, part, style);
        const auto shows = [](const kernels::PenPoint& point) { return point.radius > 0 && point.opacity > 0; };
        if (line.points.size() < 2 || std::ranges::none_of(line.points, shows)) continue;
        for (kernels::PenLine& drawn : flourish.drawn(std::move(line), part.begin, style))
          lines.push_back({part.label, std::move(drawn)});
      }
    }
    return lines;
  }

  /// Greater for what is drawn on top.
  auto height_of(const Label& label) const {
    return std::tuple(entry_of_[index_of(label.source)], label.owner,
                      kinds_by_rank.end() - std::ranges::find(kinds_by_rank, label.source));
  }

 private:
  /// Nobody's has no width.
  Style style_of(const Label& label) const {
    if (label.owner == Owners::nobody) return {.width = 0};
    Style style = owners_.style(label.owner, entry_of_[index_of(label.source)]);
    if (!is_contour(label.source)) style.shadow_weight = 0;
    return style;
  }

  Label label_of(const Subject& subject, int i) const {
    const std::vector<StrokePoint>& points = subject.stroke.points;
    Label label{subject.stroke.kind, owners_.of(points[i])};
    if (label.owner == Owners::nobody) return {.owner = Owners::nobody};
    for (const LineKind other : kinds_by_rank) {
      if (entry_of_[index_of(other)] <= entry_of_[index_of(label.source)]) continue;
      const auto finds = [&](int j) { return points[j].also.has(other) ? 1 : 0; };
      if (subject.course.mean(i, subject.course.points_in(claim_reach), finds) > 0.5) label.source = other;
    }
    return label;
  }

  std::vector<Run> named_runs(const Subject& subject, const Run& run) const {
    return runs_of(run.begin, run.end, subject.course.points_in(shortest_named_run), [&](int i) {
      return Label{run.label.source, run.label.owner, owners_.object(subject.stroke.points[i], run.label.owner)};
    });
  }

  /// What the line's direction multiplies its width by.
  double weight(Subject& subject, int i, const Style& style) const {
    const double nib = style.nib > 0 ? 1 - style.nib * (1 - std::abs(cross(subject.course.direction(i), nib_))) : 1;
    if (style.shadow_weight == 0) return nib;
    if (subject.outwards.empty()) subject.outwards = subject.course.outwards();
    const Point outward = subject.outwards[i];
    return nib * (1 + style.shadow_weight * (1 - outward.x * light_.x - outward.y * light_.y) / 2);
  }

  /// Each point's width by its style and direction, evened out along each owner's part of the line.
  std::vector<double> widths_of(Subject& subject, const std::vector<Run>& runs) const {
    const Course& course = subject.course;
    std::vector<double> widths(course.size());
    std::vector<int> owners;
    for (const Run& run : runs) {
      const Style style = style_of(run.label);
      for (int i = run.begin; i < run.end; ++i)
        widths[i] = style.width * style.scale * stage_.scale * weight(subject, i, style);
      owners.resize(run.end, run.label.owner);
    }
    if (std::ranges::count(widths, widths.front()) == course.size()) return widths;
    const int reach = course.points_in(easing_reach);
    std::vector<double> eased(widths.size());
    for (int i = 0; i < course.size(); ++i)
      eased[i] = course.mean(i, reach, [&](int j) { return widths[owners[j] == owners[i] ? j : i]; });
    return eased;
  }

  /// Under --crowding, a line takes no more than its max_width, and where that leaves only a hairline, it is dropped.
  double crowded(double width, const StrokePoint& point, const Style& style) const {
    constexpr kernels::Smoothstep worth_drawing{0.05, 0.2};  // A share of the width.
    return style.crowding && point.max_width < width ? point.max_width * worth_drawing(point.max_width / width) : width;
  }

  /// It goes on to the first point of the next run.
  kernels::PenLine line_of(Subject& subject, const Run& run, const Style& style) const {
    const Stroke& stroke = subject.stroke;
    const Course& course = subject.course;
    const Color color = pen_.shows_sources ? source_color(run.label.source) : style.color.value_or(Color());
    const Rgb flat = stage_.working(color);
    const double kept = length_thinning(stroke, course, stage_.pixels(style.min_length));
    const int count = run.size() + (stroke.closed || run.end < course.size() ? 1 : 0);
    kernels::PenLine line;
    line.points.reserve(count);
    for (int n = 0; n < count; ++n) {
      const int i = course.step(run.begin, n);
      const StrokePoint& point = stroke.points[i];
      const double thinning = end_thinning(course, i, stage_.pixels(style.end_taper)) *
                              (pen_.taper_depth ? std::min(1.0, *pen_.taper_depth / point.depth) : 1);
      const double width = thinning * crowded(subject.widths[std::min(run.begin + n, run.end - 1)], point, style);
      const double radius = width > 0 ? (style.crowding ? 0 : point.half_thickness) + point.strength * width / 2 : 0;
      line.points.push_back({point.at, static_cast<float>(kept * radius), point.softness, flat,
                             color.opacity * point.visibility * fade_of_surface(stage_, point.at, point.depth)});
    }
    if (style.surface_color && !pen_.shows_sources) {
      std::vector<Rgb>& colors = subject.surface_colors[*style.surface_color];
      if (colors.empty()) colors = surface_colors(stage_, stroke, course, *style.surface_color);
      for (int n = 0; n < count; ++n) line.points[n].color = colors[course.step(run.begin, n)];
    }
    return line;
  }

  const Sheet& sheet_;
  const Stage& stage_;
  const Pen& pen_;
  Owners owners_;
  MarkSpace space_;
  bool by_object_;
  std::array<int, kinds_by_rank.size()> entry_of_{};  ///< By kind: the last entry that has it.
  Point light_ = toward(pen_.light_angle), nib_ = toward(pen_.nib_angle);
};

}  // namespace

std::vector<LabelledLine> style_strokes(const Sheet& sheet, const std::vector<Stroke>& strokes, const Pen& pen,
                                        const Style& style, bool by_object) {
  const Stylist stylist(sheet, pen, style, by_object);
  std::vector<std::vector<LabelledLine>> by_stroke(strokes.size());
  kernels::parallel_ranges(0, static_cast<int>(strokes.size()), 16, [&](int first, int last) {
    for (int i = first; i < last; ++i) by_stroke[i] = stylist.lines_of(strokes[i]);
  });
  std::vector<LabelledLine> lines;
  for (std::vector<LabelledLine>& some : by_stroke) std::ranges::move(some, std::back_inserter(lines));
  std::ranges::stable_sort(lines, std::greater(),
                           [&](const LabelledLine& line) { return stylist.height_of(line.label); });
  return lines;
}

}  // namespace limn::ink
