// Several detectors find the same line, each a little aside. So lines are added from the most exact down, and every
// point looks up the closest line so far. Within a pixel it is that line again. Within three pixels it is mostly that
// line's flank, which comes and goes between frames, and it fades.
#include "kernels/lines/line_set.h"

#include <atomic>

namespace limn::kernels {
namespace {

/// The closest line so far to a point. Two detectors place one line within one of their pixels, which is its `scale`.
struct Neighbour {
  PointGrid::Nearest point;
  float distance = INFINITY;  ///< To the line.
  float beside = 0;           ///< 1 where that lies to the side, and 0 where it lies ahead.
  bool is_parallel = false;
  float settled_clearance = 1;  ///< Where there is no point, or no more need of it.
};

/// How far from point i another line matters.
double radius_of(const Stroke& stroke, int i) {
  return (stroke.is_border() ? 1 : apart.to * stroke.scale) + stroke[i].softness;
}

float importance_of(const Stroke& stroke) {
  float total = 0;
  for (const StrokePoint& point : stroke.points) total += point.strength * point.evidence;
  return total;
}

/// The runs of points that are kept, each with the point before it and the one after.
Strokes split(Stroke stroke, const std::vector<bool>& kept) {
  const auto first_gap = static_cast<int>(std::find(kept.begin(), kept.end(), false) - kept.begin());
  Strokes pieces;
  if (first_gap == stroke.size()) {
    pieces.push_back(std::move(stroke));
    return pieces;
  }
  const int begin = stroke.closed ? first_gap : 0, end = begin + stroke.size();
  for (int i = begin; i < end; ++i) {
    if (!kept[stroke.index(i)]) continue;
    const int first = std::max(i - 1, begin);
    while (i < end && kept[stroke.index(i)]) ++i;
    const int last = i < end || stroke.closed ? i : i - 1;
    Stroke& piece = pieces.emplace_back(Stroke{.kind = stroke.kind, .scale = stroke.scale});
    piece.points.reserve(last - first + 5);  // Its ends may be carried on.
    for (int k = first; k <= last; ++k) piece.points.push_back(stroke[k]);
  }
  return pieces;
}

/// Lines that cross stay whole, and a point or two off a line that is followed is noise.
void drop_short_runs(std::vector<bool>& flags) {
  constexpr int shortest_run = 3;
  for (const bool value : {true, false}) {
    for (auto run = std::find(flags.begin(), flags.end(), !value); run != flags.end();) {
      run = std::find(run, flags.end(), value);
      const auto end = std::find(run, flags.end(), !value);
      if (end != flags.end() && end - run < shortest_run) std::fill(run, end, !value);
      run = end;
    }
  }
}

Neighbour neighbour_of(const LineSet& set, const Stroke& stroke, int i, PointGrid::Nearest point) {
  constexpr Smoothstep ahead{0.8, 1.1};  // The cosine between the line and the way to its neighbour.
  if (point.number == PointGrid::none) return {};
  const LineSet::Place place = set.places[point.number];
  const Stroke& host = set.lines[place.line];
  const auto way_to = [&](int side) {
    return closest_on_segment(stroke[i].at, host[place.point].at, host[place.point + side].at) - stroke[i].at;
  };
  const Point before = way_to(-1), after = way_to(1), way = dot(after, after) < dot(before, before) ? after : before;
  const Point direction = stroke.direction(i);
  return {point, static_cast<float>(length(way)), 1 - ahead(std::abs(dot(direction, unit(way)))),
          std::abs(dot(direction, host.direction(place.point))) >= parallel_cosine};
}

/// 0 where the point runs close beside its neighbour, and 1 where that is clear of it, or lies ahead of it.
float clearance(const LineSet& set, const Neighbour& neighbour, double scale) {
  if (neighbour.point.number == PointGrid::none) return neighbour.settled_clearance;
  const auto [line, index] = set.places[neighbour.point.number];
  const StrokePoint& host = set.lines[line].points[index];
  return 1 - host.strength * neighbour.beside * (1 - apart((neighbour.distance - host.softness) / scale));
}

/// Lines that only cross lend each other nothing.
void lend(LineSet& set, const Neighbour& neighbour, float strength, LineKind kind) {
  if (!neighbour.is_parallel) return;
  const LineSet::Place place = set.places[neighbour.point.number];
  Stroke& host = set.lines[place.line];
  for (const int step : {-1, 0, 1}) {
    StrokePoint& point = host.points[host.index(place.point + step)];
    if (!host.is_border()) point.strength = std::max(point.strength, strength);
    if (kind == host.kind || strength <= firm_strength) continue;
    const std::atomic_ref also(point.also);  // All that write at once add the same kind, so none is lost.
    LineKinds kinds = also.load(std::memory_order_relaxed);
    kinds.add(kind);
    also.store(kinds, std::memory_order_relaxed);
  }
}

/// Points that find a border again are also settled here, on all cores: they lend it only their kind, so their order
/// does not matter. That leaves little to do one line at a time.
std::vector<Neighbour> find_neighbours(LineSet& set, const Stroke& stroke) {
  std::vector<Neighbour> neighbours(stroke.size());
  if (set.lines.empty()) return neighbours;
  // In two rounds, so that the CPU can wait for several hosts at once.
  for_each_point(stroke, [&](int i) {
    if (stroke[i].strength == 0) return;
    PointGrid::Nearest& point = neighbours[i].point;
    point = set.grid.nearest(stroke[i].at, stroke.scale);  // Most find a line again, and this is quicker.
    if (point.number == PointGrid::none) point = set.grid.nearest(stroke[i].at, radius_of(stroke, i));
  });
  for_each_point(stroke, [&](int i) {
    Neighbour& near = neighbours[i] = neighbour_of(set, stroke, i, neighbours[i].point);
    if (near.distance > stroke.scale || !set.lines[set.places[near.point.number].line].is_border()) return;
    lend(set, near, stroke[i].strength, stroke.kind);
    near = {.point = {}, .distance = near.distance, .settled_clearance = clearance(set, near, stroke.scale)};
  });
  return neighbours;
}

/// Looks among the points that have been added since number `first`, where no line has been found again yet.
void find_closer(const LineSet& set, const Stroke& stroke, int first, std::span<Neighbour> neighbours) {
  for (int i = 0; i < stroke.size(); ++i) {
    if (neighbours[i].distance <= stroke.scale || stroke[i].strength == 0) continue;
    const double within = std::min<double>(radius_of(stroke, i), std::sqrt(neighbours[i].point.squared));
    const PointGrid::Nearest point = set.grid.nearest(stroke[i].at, within, first);
    if (point.squared < neighbours[i].point.squared) neighbours[i] = neighbour_of(set, stroke, i, point);
  }
}

void fade_flanks(const LineSet& set, Stroke& stroke, std::span<const Neighbour> neighbours) {
  std::vector<float> clear(stroke.size());
  for (int i = 0; i < stroke.size(); ++i) clear[i] = clearance(set, neighbours[i], stroke.scale);
  average_along(clear, 3 * stroke.scale, stroke.closed);
  for (int i = 0; i < stroke.size(); ++i) stroke.points[i].strength *= Smoothstep{0, 1}(clear[i]);
}

void add_new_points(LineSet& set, Stroke stroke, std::span<const Neighbour> neighbours) {
  std::vector<bool> is_new(stroke.size());
  for (int i = 0; i < stroke.size(); ++i) {
    is_new[i] = neighbours[i].distance > stroke.scale + stroke[i].softness;
    if (!is_new[i]) lend(set, neighbours[i], stroke[i].strength, stroke.kind);
  }
  drop_short_runs(is_new);
  if (std::ranges::find(is_new, true) == is_new.end()) return;
  if (!stroke.is_border()) fade_flanks(set, stroke, neighbours);
  for (int i = 0; i < stroke.size(); ++i) is_new[i] = is_new[i] && stroke[i].strength > least_strength;
  for (Stroke& piece : split(std::move(stroke), is_new)) {
    if (piece.size() < 2) continue;
    for (int i = 0; i < piece.size(); ++i) {
      set.grid.add(piece[i].at);
      set.places.push_back({static_cast<int>(set.lines.size()), i});
    }
    set.lines.push_back(std::move(piece));
  }
}

}  // namespace

void merge_into(LineSet& set, Strokes strokes) {
  std::vector<std::vector<Neighbour>> neighbours(strokes.size());
  std::vector<std::pair<float, int>> order(strokes.size());  // The longest and best attested first.
  for_each_stroke(strokes, [&](const Stroke& stroke, int k) {
    order[k] = {stroke.is_border() ? 0 : -importance_of(stroke), k};
    neighbours[k] = find_neighbours(set, stroke);
  });
  std::ranges::sort(order);
  const int first = set.grid.size();
  for (const auto& [rank, k] : order) {
    if (!strokes[k].is_border()) find_closer(set, strokes[k], first, neighbours[k]);
    add_new_points(set, std::move(strokes[k]), neighbours[k]);
  }
}

}  // namespace limn::kernels
