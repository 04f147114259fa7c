// What is done once all the lines are in. Detectors lose a line a few pixels before it meets a stronger one or the
// frame's edge, so each end looks ahead, and is carried on to what it finds. An end that finds nothing is free, and may
// taper.
#include "kernels/image/parallel.h"
#include "kernels/lines/line_set.h"

namespace limn::kernels {
namespace {

/// How far an end looks, in the detector's pixels.
constexpr double end_reach = 2.2;

Point onward(const Trace& trace, bool last) {
  return last ? trace.direction(trace.size() - 1, 3) : trace.direction(0, 3) * -1;
}

}  // namespace

std::optional<LineSet::Meeting> LineSet::meeting_ahead(int line, bool last) const {
  constexpr double touching = 0.8;         // Pixels, in any direction.
  constexpr double cost_of_turning = 2.5;  // Of a pixel aside, in pixels ahead.
  constexpr int own_points = 8;            // A line may meet itself, but not this near its end.
  const Trace& trace = lines_[line].trace;
  const int end = last ? trace.size() - 1 : 0;
  const Point tip = trace[end].at, way = onward(trace, last);
  const double reach = end_reach * lines_[line].scale;
  std::optional<Meeting> best;
  double least = reach;
  grid_.for_each_within(reach + 1, tip, [&](int number, float) {
    const Place place = places_[number];
    if (place.line == line && std::abs(place.point - end) < own_points) return;
    const Trace& other = lines_[place.line].trace;
    const Point offset = other[place.point].at - tip;
    const Point aim = tip + way * std::max(dot(offset, way), 0.0);
    const Point foot = closest_on_segment(aim, other[place.point - 1].at, other[place.point + 1].at);
    const double cost =
        length(foot - tip) < touching ? length(foot - tip) : length(aim - tip) + cost_of_turning * length(foot - aim);
    if (cost >= least) return;
    least = cost;
    best = {foot, other[place.point].strength};
  });
  return best;
}

/// Detectors need a margin, so a line that comes this near the frame's edge is carried over it.
std::optional<LineSet::Meeting> LineSet::meeting_at_edge(int line, bool last) const {
  const Trace& trace = lines_[line].trace;
  const double margin = end_reach * lines_[line].scale;
  const Point tip = trace[last ? trace.size() - 1 : 0].at, way = onward(trace, last);
  const auto to_edge = [&](double at, double along, int low, int high) {
    const double gap = along > 0 ? high - 0.5 - at : at - low + 0.5;
    return gap < margin && along != 0 ? std::min(gap / std::abs(along), 2 * margin) : INFINITY;
  };
  const double distance =
      std::min(to_edge(tip.x, way.x, frame_.x0, frame_.x1), to_edge(tip.y, way.y, frame_.y0, frame_.y1));
  return std::isinf(distance) ? std::nullopt : std::optional(Meeting{tip + way * distance, 1});
}

void LineSet::finish_end(Line& line, bool last, const std::optional<Meeting>& meeting) {
  Trace& trace = line.trace;
  line.is_free[last ? 1 : 0] = !meeting || meeting->strength < firm_strength;
  TracePoint tip = trace[last ? trace.size() - 1 : 0];
  if (meeting && dot(meeting->at - tip.at, onward(trace, last)) > 0) {
    const Point from = tip.at, gap = meeting->at - from;
    const int steps = std::max(1, static_cast<int>(std::lround(length(gap))));
    for (int step = 1; step <= steps; ++step) {
      tip.at = from + gap * (1.0 * step / steps);
      trace.points.insert(last ? trace.points.end() : trace.points.begin(), tip);
    }
  }
}

/// 0 for a line that has no other near and holds too little ink to read as more than dirt, and 1 for most.
float LineSet::more_than_a_speck(int line) const {
  constexpr Smoothstep enough{1, 5};  // Pixels of full line.
  const Trace& trace = lines_[line].trace;
  const double scale = lines_[line].scale;
  double ink = 0;
  for (int i = 0; i < trace.size() && ink < enough.to; ++i) ink += trace.spacing(i) * trace[i].strength / scale;
  float share = enough(ink);
  for (int i = 0; i < trace.size() && share < 1; ++i) {
    grid_.for_each_within(apart.to * scale, trace[i].at, [&](int number, float squared) {
      const auto [other, point] = places_[number];
      if (other != line)
        share = std::max(share, lines_[other].trace[point].strength * (1 - apart(std::sqrt(squared) / scale)));
    });
  }
  return share;
}

std::vector<LineSet::Line> LineSet::finish() && {
  constexpr int evening_reach = 3;  // What was lent and faded point by point must not show as beads.
  const auto count = static_cast<int>(lines_.size());
  std::vector<std::optional<Meeting>> meetings(2 * lines_.size());
  std::vector<float> kept(count);
  parallel_ranges(0, count, 16, [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      kept[i] = lines_[i].is_border ? 1 : more_than_a_speck(i);
      for (int end = 0; end < 2 && !lines_[i].trace.closed; ++end) {
        const std::optional<Meeting> edge = meeting_at_edge(i, end == 1);
        meetings[2 * i + end] = edge ? edge : meeting_ahead(i, end == 1);
      }
    }
  });
  parallel_ranges(0, count, 4, [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      Line& line = lines_[i];
      if (!line.is_border) line.trace.average(&TracePoint::strength, evening_reach);
      for (int end = 0; end < 2 && !line.trace.closed; ++end) finish_end(line, end == 1, meetings[2 * i + end]);
      for (TracePoint& point : line.trace.points) point.strength *= kept[i];
    }
  });
  std::erase_if(lines_, [](const Line& line) { return !line.trace.shows(); });
  return std::move(lines_);
}

}  // namespace limn::kernels
