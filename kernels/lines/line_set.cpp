// Several detectors find the same line, each a little aside. So lines are added from the most exact down, and every
// point looks up the closest line so far. Within a pixel it is that line again. Within three pixels it is mostly that
// line's flank, which comes and goes between frames, and it fades.
#include "kernels/lines/line_set.h"

#include <atomic>

#include "kernels/image/parallel.h"

namespace limn::kernels {
namespace {

/// Two detectors place one line within this many of their pixels.
constexpr double same_line = 1;

float importance_of(const Trace& trace) {
  float total = 0;
  for (const TracePoint& point : trace.points) total += point.strength * point.evidence;
  return total;
}

/// The runs of points that are kept, each with the point before it and the one after.
Traces split(Trace trace, const std::vector<bool>& kept) {
  const auto first_gap = static_cast<int>(std::find(kept.begin(), kept.end(), false) - kept.begin());
  Traces pieces;
  if (first_gap == trace.size()) {
    pieces.push_back(std::move(trace));
    return pieces;
  }
  const int begin = trace.closed ? first_gap : 0, end = begin + trace.size();
  for (int i = begin; i < end; ++i) {
    if (!kept[trace.index(i)]) continue;
    const int first = std::max(i - 1, begin);
    while (i < end && kept[trace.index(i)]) ++i;
    const int last = i < end || trace.closed ? i : i - 1;
    Trace& piece = pieces.emplace_back();
    piece.points.reserve(last - first + 5);  // Its ends may be carried on.
    for (int k = first; k <= last; ++k) piece.points.push_back(trace[k]);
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

/// The runs of points that are new, and strong enough to see.
Traces kept_pieces(Trace trace, std::vector<bool> is_new) {
  for (int i = 0; i < trace.size(); ++i) is_new[i] = is_new[i] && trace[i].strength > least_strength;
  return split(std::move(trace), is_new);
}

}  // namespace

LineSet::Neighbour LineSet::neighbour_of(const Trace& trace, int i, PointGrid::Nearest point) const {
  constexpr Smoothstep ahead{0.8, 1.1};  // The cosine between the line and the way to its neighbour.
  if (point.number == PointGrid::none) return {};
  const auto [line, index] = places_[point.number];
  const Trace& host = lines_[line].trace;
  const auto way_to = [&, index = index](int side) {
    return closest_on_segment(trace[i].at, host[index].at, host[index + side].at) - trace[i].at;
  };
  const Point before = way_to(-1), after = way_to(1), way = dot(after, after) < dot(before, before) ? after : before;
  const Point direction = trace.direction(i);
  return {point, static_cast<float>(length(way)), 1 - ahead(std::abs(dot(direction, unit(way)))),
          std::abs(dot(direction, host.direction(index))) >= parallel_cosine};
}

/// Points that find a border again are also settled here, on all cores: they lend it only their kind, so their order
/// does not matter. That leaves little to do one line at a time.
std::vector<LineSet::Neighbour> LineSet::find_neighbours(const Trace& trace, LineKind kind, double same, double radius,
                                                         double scale) {
  std::vector<Neighbour> neighbours(trace.size());
  if (lines_.empty()) return neighbours;
  // In two rounds, so that the CPU can wait for several hosts at once.
  for_each_point(trace, [&](int i) {
    if (trace[i].strength == 0) return;
    PointGrid::Nearest& point = neighbours[i].point;
    point = grid_.nearest(trace[i].at, same);  // Most find a line again, and this is quicker.
    if (point.number == PointGrid::none) point = grid_.nearest(trace[i].at, radius + trace[i].softness);
  });
  for_each_point(trace, [&](int i) {
    Neighbour& neighbour = neighbours[i] = neighbour_of(trace, i, neighbours[i].point);
    if (neighbour.distance > same || !lines_[places_[neighbour.point.number].line].is_border) return;
    lend(trace[i].strength, neighbour, kind);
    neighbour = {.point = {}, .distance = neighbour.distance, .settled_clearance = clearance(neighbour, scale)};
  });
  return neighbours;
}

/// Among the points that have been added since number `first`, for the neighbours that are not within `same`.
void LineSet::find_closer(const Trace& trace, double same, double radius, int first,
                          std::span<Neighbour> neighbours) const {
  for (int i = 0; i < trace.size(); ++i) {
    if (neighbours[i].distance <= same || trace[i].strength == 0) continue;
    const double within = std::min<double>(radius + trace[i].softness, std::sqrt(neighbours[i].point.squared));
    const PointGrid::Nearest point = grid_.nearest(trace[i].at, within, first);
    if (point.squared < neighbours[i].point.squared) neighbours[i] = neighbour_of(trace, i, point);
  }
}

/// 0 where the point runs close beside its neighbour, and 1 where that is clear of it, or lies ahead of it.
float LineSet::clearance(const Neighbour& neighbour, double scale) const {
  if (neighbour.point.number == PointGrid::none) return neighbour.settled_clearance;
  const auto [line, index] = places_[neighbour.point.number];
  const TracePoint& host = lines_[line].trace.points[index];
  return 1 - host.strength * neighbour.beside * (1 - apart((neighbour.distance - host.softness) / scale));
}

/// Lines that only cross lend each other nothing.
void LineSet::lend(float strength, const Neighbour& neighbour, LineKind kind) {
  if (!neighbour.is_parallel) return;
  const Place place = places_[neighbour.point.number];
  Line& host = lines_[place.line];
  for (const int step : {-1, 0, 1}) {
    TracePoint& point = host.trace.points[host.trace.index(place.point + step)];
    if (!host.is_border) point.strength = std::max(point.strength, strength);
    if (kind == host.kind || strength <= firm_strength) continue;
    const std::atomic_ref also(point.also);  // All that write at once add the same kind, so none is lost.
    LineKinds kinds = also.load(std::memory_order_relaxed);
    kinds.add(kind);
    also.store(kinds, std::memory_order_relaxed);
  }
}

std::vector<bool> LineSet::find_new_points(const Trace& trace, std::span<const Neighbour> neighbours, double same,
                                           LineKind kind) {
  std::vector<bool> is_new(trace.size());
  for (int i = 0; i < trace.size(); ++i) {
    if (neighbours[i].distance > same && neighbours[i].distance > same + trace[i].softness) {
      is_new[i] = true;
    } else if (neighbours[i].point.number != PointGrid::none) {
      lend(trace[i].strength, neighbours[i], kind);
    }
  }
  drop_short_runs(is_new);
  return is_new;
}

void LineSet::insert(Line line) {
  if (line.trace.size() < 2) return;
  for (int i = 0; i < line.trace.size(); ++i) {
    grid_.add(line.trace[i].at);
    places_.push_back({static_cast<int>(lines_.size()), i});
  }
  lines_.push_back(std::move(line));
}

void LineSet::add_borders(Traces traces, LineKind kind) {
  constexpr double same = 0.7;  // Two passes place one border this well, even if one is not anti-aliased.
  std::vector<std::vector<Neighbour>> neighbours(traces.size());
  for_each_index(static_cast<int>(traces.size()), 16,
                 [&](int t) { neighbours[t] = find_neighbours(traces[t], kind, same, same_line, 1); });
  for (std::size_t t = 0; t < traces.size(); ++t) {
    std::vector<bool> is_new = find_new_points(traces[t], neighbours[t], same, kind);
    for (Trace& piece : kept_pieces(std::move(traces[t]), std::move(is_new))) insert({kind, std::move(piece), true});
  }
}

void LineSet::add_measured(Traces traces, LineKind kind, double scale) {
  const double same = same_line * scale, radius = apart.to * scale;
  std::vector<std::vector<Neighbour>> neighbours(traces.size());
  std::vector<std::pair<float, int>> order(traces.size());  // The longest and best attested first.
  for_each_trace(traces, [&](const Trace& trace) {
    const auto t = static_cast<int>(&trace - traces.data());
    order[t] = {-importance_of(trace), t};
    if (-order[t].first > least_strength) neighbours[t] = find_neighbours(trace, kind, same, radius, scale);
  });
  std::ranges::sort(order);
  const int first = grid_.size();
  for (const auto& [rank, t] : order) {
    if (neighbours[t].empty()) break;
    Trace& trace = traces[t];
    find_closer(trace, same, radius, first, neighbours[t]);  // The more important of its own kind.
    std::vector<bool> is_new = find_new_points(trace, neighbours[t], same, kind);
    if (std::ranges::find(is_new, true) == is_new.end()) continue;
    std::vector<float> clear(trace.size());
    for (int i = 0; i < trace.size(); ++i) clear[i] = clearance(neighbours[t][i], scale);
    average_along(clear, static_cast<int>(3 * scale), trace.closed);
    for (int i = 0; i < trace.size(); ++i) trace.points[i].strength *= Smoothstep{0, 1}(clear[i]);
    for (Trace& piece : kept_pieces(std::move(trace), std::move(is_new)))
      insert({kind, std::move(piece), false, scale});
  }
}

}  // namespace limn::kernels
