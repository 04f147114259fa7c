// What is done once all the lines are in. Detectors lose a line a few pixels before it meets a stronger one or the
// frame's edge, so each end looks ahead, and is carried on to what it finds. An end that finds nothing is free, and may
// taper.
#include <optional>

#include "kernels/lines/line_set.h"

namespace limn::kernels {
namespace {

/// How far an end looks, in the detector's pixels.
constexpr double end_reach = 2.2;

/// Where a loose end would meet something, and how strong that is.
struct Meeting {
  Point at;
  float strength;
};

Point onward(const Stroke& line, bool last) { return line.direction(last ? line.size() - 1 : 0, 3) * (last ? 1 : -1); }

/// Detectors need a margin, so a line that comes this near the frame's edge is carried over it.
std::optional<Meeting> meeting_at_edge(const Box& frame, Point tip, Point way, double margin) {
  const auto to_edge = [&](double at, double along, int low, int high) {
    const double gap = along > 0 ? high - 0.5 - at : at - low + 0.5;
    return gap < margin && along != 0 ? std::min(gap / std::abs(along), 2 * margin) : INFINITY;
  };
  const double distance =
      std::min(to_edge(tip.x, way.x, frame.x0, frame.x1), to_edge(tip.y, way.y, frame.y0, frame.y1));
  return std::isinf(distance) ? std::nullopt : std::optional(Meeting{tip + way * distance, 1});
}

std::optional<Meeting> meeting_ahead(const LineSet& set, int number, bool last) {
  constexpr double cost_of_turning = 2.5;  // Of a pixel aside, in pixels ahead.
  constexpr int own_points = 8;            // A line may meet itself, but not this near its end.
  const Stroke& line = set.lines[number];
  const int end = last ? line.size() - 1 : 0;
  const Point tip = line[end].at, way = onward(line, last);
  double least = end_reach * line.scale;
  std::optional<Meeting> best = meeting_at_edge(set.frame, tip, way, least);
  if (best) return best;
  set.grid.for_each_within(least + 1, tip, [&](int found, float) {
    const LineSet::Place place = set.places[found];
    if (place.line == number && std::abs(place.point - end) < own_points) return;
    const Stroke& other = set.lines[place.line];
    const Point aim = tip + way * std::max(dot(other[place.point].at - tip, way), 0.0);
    const Point foot = closest_on_segment(aim, other[place.point - 1].at, other[place.point + 1].at);
    const double cost = length(aim - tip) + cost_of_turning * length(foot - aim);
    if (cost >= least) return;
    least = cost;
    best = {foot, other[place.point].strength};
  });
  return best;
}

void finish_end(Stroke& line, bool last, const std::optional<Meeting>& meeting) {
  (last ? line.last_is_free : line.first_is_free) = !meeting || meeting->strength < firm_strength;
  StrokePoint tip = line[last ? line.size() - 1 : 0];
  if (!meeting || dot(meeting->at - tip.at, onward(line, last)) <= 0) return;
  const Point from = tip.at, gap = meeting->at - from;
  const int steps = std::max(1, static_cast<int>(std::lround(length(gap))));
  for (int step = 1; step <= steps; ++step) {
    tip.at = from + gap * (1.0 * step / steps);
    line.points.insert(last ? line.points.end() : line.points.begin(), tip);
  }
}

/// 0 for a line that has no other near and holds too little ink to read as more than dirt, and 1 for most.
float more_than_dirt(const LineSet& set, int number) {
  constexpr Smoothstep enough{1, 5};  // Pixels of full line.
  const Stroke& line = set.lines[number];
  const double scale = line.scale;
  double ink = 0;
  for (int i = 0; i < line.size() && ink < enough.to; ++i) ink += line.spacing(i) * line[i].strength / scale;
  float share = enough(ink);
  for (int i = 0; i < line.size() && share < 1; ++i) {
    set.grid.for_each_within(apart.to * scale, line[i].at, [&](int found, float squared) {
      const auto [other, point] = set.places[found];
      if (other != number)
        share = std::max(share, set.lines[other][point].strength * (1 - apart(std::sqrt(squared) / scale)));
    });
  }
  return share;
}

}  // namespace

Strokes finish_lines(LineSet set) {
  constexpr int evening_reach = 3;  // What was lent and faded point by point must not show as beads.
  std::vector<std::array<std::optional<Meeting>, 2>> meetings(set.lines.size());
  std::vector<float> kept(set.lines.size());
  for_each_stroke(set.lines, [&](const Stroke& line, int k) {
    kept[k] = line.is_border() ? 1 : more_than_dirt(set, k);
    if (!line.closed) meetings[k] = {meeting_ahead(set, k, false), meeting_ahead(set, k, true)};
  });
  for_each_stroke(set.lines, [&](Stroke& line, int k) {
    if (!line.is_border()) line.average(&StrokePoint::strength, evening_reach);
    for (int end = 0; end < 2 && !line.closed; ++end) finish_end(line, end == 1, meetings[k][end]);
    for (StrokePoint& point : line.points) point.strength *= kept[k];
  });
  std::erase_if(set.lines, [](const Stroke& line) { return !line.shows(); });
  return std::move(set.lines);
}

}  // namespace limn::kernels
