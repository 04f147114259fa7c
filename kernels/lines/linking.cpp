// Edge linking. Crossings are linked as in marching squares: a square between four pixel centres that has two crossings
// joins them, and one that has more is a junction. Points on a ridge have no such grid, so each is linked to the
// neighbour that continues it best, if that neighbour chooses it too. Last, the ends of the chains are paired greedily,
// the straightest and closest first, which carries lines through junctions and over small gaps.
#include "kernels/lines/linking.h"

#include <optional>
#include <tuple>

#include "kernels/image/parallel.h"
#include "kernels/lines/point_grid.h"

namespace limn::kernels {
namespace {

constexpr int none = PointGrid::none;

/// Items have two ends, numbered 2 i and 2 i + 1. This has, for each end, the one that it is tied to, or none.
using Ties = std::vector<int>;

/// Calls visit(ends, closed) for each chain of tied items, with the end by which it enters each.
void for_each_chain(const Ties& ties, auto visit) {
  std::vector<bool> used(ties.size() / 2);
  std::vector<int> chain;
  for (const bool closed : {false, true}) {
    for (int start = 0; start < std::ssize(ties); ++start) {
      if (used[start / 2] || (!closed && ties[start] != none)) continue;
      chain.clear();
      for (int end = start; end != none && !used[end / 2]; end = ties[end ^ 1]) {
        used[end / 2] = true;
        chain.push_back(end);
      }
      visit(chain, closed);
    }
  }
}

/// The squares that crossings lie between. End 2 i of crossing i is in the square to its right or below it.
class Squares {
 public:
  explicit Squares(const std::vector<Crossing>& crossings)
      : crossings_(crossings), first_y_(crossings[0].first.y), columns_(crossings.size()) {
    for (int i = 0; i < std::ssize(crossings); ++i) {
      starts_.resize(line_of(crossings[i].first.y, crossings[i].down) + 1, i);
      columns_[i] = crossings[i].first.x;
    }
    starts_.push_back(static_cast<int>(crossings.size()));
  }

  struct Ends {
    std::array<int, 3> ends{};
    int count = 0;
  };

  /// The other ends in the same square.
  Ends beside(int end) const {
    const Crossing& crossing = crossings_[end / 2];
    const int back = end % 2, x = crossing.first.x - (crossing.down ? back : 0),
              y = crossing.first.y - (crossing.down ? 0 : back);
    Ends others;
    const auto add = [&](int side_x, int side_y, bool down, int side_back) {
      if (down == crossing.down && side_back == back) return;
      if (const int other = find(side_x, side_y, down); other != none)
        others.ends[others.count++] = 2 * other + side_back;
    };
    add(x, y, false, 0);
    add(x, y, true, 0);
    add(x + 1, y, true, 1);
    add(x, y + 1, false, 1);
    return others;
  }

 private:
  int line_of(int y, bool down) const { return 2 * (y - first_y_) + (down ? 1 : 0); }

  int find(int x, int y, bool down) const {
    const int line = line_of(y, down);
    if (line < 0 || line + 1 >= std::ssize(starts_)) return none;
    int found = starts_[line], count = starts_[line + 1] - found;
    if (count == 0) return none;
    for (; count > 1; count -= count / 2) found += columns_[found + count / 2] <= x ? count / 2 : 0;  // No branch.
    return columns_[found] == x ? found : none;
  }

  const std::vector<Crossing>& crossings_;
  int first_y_;
  std::vector<int> columns_, starts_;
};

TracePoint point_entered_by(int end, const std::vector<Crossing>& crossings) {
  const Crossing& crossing = crossings[end / 2];
  TracePoint point;
  point.at = crossing.point();
  point.tolerance = crossing.tolerance;
  point.evidence = crossing.evidence;
  const bool second_is_across = crossing.down == (end % 2 == 1);
  point.front = crossing.pixel(second_is_across ? 1 : 0);
  point.behind = crossing.pixel(second_is_across ? 0 : 1);
  return point;
}

/// If other lines meet at this end of the trace, its last point, carries it on to their middle.
void reach_junction(Trace& trace, int end, const Squares& squares, const std::vector<Crossing>& crossings) {
  const Squares::Ends others = squares.beside(end);
  if (others.count < 2) return;
  trace.points.back().tolerance = unplaced;  // Three coverages meet in a Y, even where the true lines make a T.
  TracePoint middle = trace.points.back();
  for (int k = 0; k < others.count; ++k) middle.at = middle.at + crossings[others.ends[k] / 2].point();
  middle.at = middle.at * (1.0 / (others.count + 1));
  trace.points.push_back(middle);
}

/// The ends of other points that best continue point i, ahead of it and behind.
std::array<int, 2> continuations(const std::vector<RidgePoint>& ridge, int i, double reach, const PointGrid& grid) {
  // A point may lie this far to the side, and more with distance: enough for noise and for a right angle's diagonal.
  constexpr double sidestep = 0.45, sidestep_per_pixel = 0.7;
  const RidgePoint& here = ridge[i];
  std::array best{none, none};
  std::array<double, 2> least{INFINITY, INFINITY};
  grid.for_each_within(reach, here.point.at, [&](int other, float) {
    const RidgePoint& there = ridge[other];
    if (other == i || there.point.wire() != here.point.wire()) return;
    const double agreement = dot(here.direction, there.direction);
    const Point way = unit(here.direction + there.direction * (agreement < 0 ? -1 : 1));
    const Point offset = there.point.at - here.point.at;
    const double ahead = dot(offset, way), aside = std::abs(dot(offset, across(way)));
    if (aside > sidestep + sidestep_per_pixel * std::abs(ahead)) return;
    const int side = ahead > 0 ? 0 : 1;
    const double cost = std::abs(ahead) + aside + (1 - std::abs(agreement));
    if (cost >= least[side]) return;
    least[side] = cost;
    best[side] = 2 * other + (agreement < 0 ? side : 1 - side);
  });
  return best;
}

constexpr double widest_straight_gap = 10;  // Pixels.

/// End 2 i is the first point of trace i.
struct End {
  Point at, outward;
  std::uint32_t wire;
  double reach = 0;  ///< How wide a gap it may cross to an end that points straight back.
};

End end_of(const Trace& trace, bool last) {
  constexpr int reach = 5;  // Long enough to see past a stair step.
  const TracePoint& tip = trace[last ? trace.size() - 1 : 0];
  return {tip.at, unit(tip.at - trace[last ? trace.size() - 1 - reach : reach].at), tip.wire()};
}

/// Lower for ends that are closer and more in line. Nothing if they are not of one line.
std::optional<double> cost_of_joining(const End& a, const End& b) {
  constexpr double touching = 1.6;                               // Ends this close may make a corner.
  constexpr double sharpest_corner = -0.5, sharpest_bend = 0.3;  // Cosines of the turn, when touching and over a gap.
  constexpr double widest_miss = 0.7;  // The cosine between an end's direction and the way over the gap.
  constexpr double pixels_per_turn = 4;
  const Point gap = b.at - a.at;
  const double distance = length(gap), straightness = -dot(a.outward, b.outward);
  if (a.wire != b.wire || straightness < (distance > touching ? sharpest_bend : sharpest_corner)) return std::nullopt;
  if (distance > touching && std::min(dot(gap, a.outward), -dot(gap, b.outward)) < widest_miss * distance)
    return std::nullopt;
  return distance + pixels_per_turn * (1 - straightness);
}

/// A long line's direction holds for farther, so in the open it may cross a wider gap than a short one.
void extend_reach(End& end, const Trace& trace, bool last, const PointGrid& ends) {
  constexpr int points_per_pixel = 4;
  int near = 0;
  ends.for_each_within(1, end.at, [&](int, float) { ++near; });
  const int by_length = trace.size() / points_per_pixel;
  if (near == 1) end.reach = std::min<double>(by_length, widest_straight_gap);
  const int run_up = static_cast<int>(end.reach) * 2;
  if (end.reach > longest_gap) end.outward = unit(end.at - trace[last ? trace.size() - 1 - run_up : run_up].at);
}

Ties tie_ends(const Traces& traces, double widest, bool bridges, const Box& box) {
  constexpr double in_line = 0.95;  // The cosine between each end and the way over a wide gap.
  constexpr int shortest_loop = 6;
  std::vector<End> ends;
  PointGrid grid(box);
  for (const Trace& trace : traces) {
    for (const bool last : {false, true}) grid.add(ends.emplace_back(end_of(trace, last)).at);
  }
  for (int end = 0; end < std::ssize(ends) && bridges; ++end)
    extend_reach(ends[end], traces[end / 2], end % 2 == 1, grid);
  std::vector<std::tuple<double, int, int>> offers;
  for (int end = 0; end < std::ssize(ends); ++end) {
    if (traces[end / 2].closed) continue;
    grid.for_each_within(std::max(widest, ends[end].reach), ends[end].at, [&](int other, float) {
      if (other <= end || traces[other / 2].closed) return;
      if (other / 2 == end / 2 && traces[end / 2].size() < shortest_loop) return;
      const Point gap = ends[other].at - ends[end].at;
      const double aim = std::min(dot(unit(gap), ends[end].outward), -dot(unit(gap), ends[other].outward));
      if (length(gap) > widest && (length(gap) > ends[other].reach || aim < in_line)) return;
      if (const auto cost = cost_of_joining(ends[end], ends[other])) offers.emplace_back(*cost, end, other);
    });
  }
  std::sort(offers.begin(), offers.end());
  Ties ties(ends.size(), none);
  for (const auto& [cost, a, b] : offers) {
    if (ties[a] != none || ties[b] != none) continue;
    ties[a] = b;
    ties[b] = a;
  }
  return ties;
}

/// Adds points about a pixel apart on the way to `next`, and makes room for it if it would repeat the last.
void bridge(Trace& trace, const TracePoint& next) {
  const Point from = trace.points.back().at, gap = next.at - from;
  if (length(gap) < 1e-6 && trace.size() > 1) trace.points.pop_back();
  const auto steps = static_cast<int>(std::lround(length(gap)));
  for (int step = 1; step < steps; ++step) {
    TracePoint between = 2 * step < steps ? trace.points.back() : next;
    between.at = from + gap * (1.0 * step / steps);
    between.tolerance = unplaced;
    trace.points.push_back(between);
  }
}

}  // namespace

Traces follow_crossings(const std::vector<Crossing>& crossings) {
  if (crossings.empty()) return {};
  const Squares squares(crossings);
  Ties ties(2 * crossings.size());
  parallel_ranges(0, static_cast<int>(ties.size()), 2048, [&](int first, int last) {
    for (int end = first; end < last; ++end) {
      const Squares::Ends others = squares.beside(end);
      ties[end] = others.count == 1 ? others.ends[0] : none;
    }
  });
  Traces traces;
  for_each_chain(ties, [&](const std::vector<int>& chain, bool closed) {
    Trace& trace = traces.emplace_back(Trace{{}, closed});
    trace.points.reserve(chain.size() + 2);
    trace.points.push_back(point_entered_by(chain[0] ^ 1, crossings));
    reach_junction(trace, chain[0], squares, crossings);
    trace.reverse();
    for (const int end : std::span(chain).subspan(1)) trace.points.push_back(point_entered_by(end, crossings));
    reach_junction(trace, chain.back() ^ 1, squares, crossings);
  });
  return traces;
}

Traces follow_ridges(const std::vector<RidgePoint>& ridge, const Box& box, double reach) {
  if (ridge.empty()) return {};
  PointGrid grid(box);
  for (const RidgePoint& point : ridge) grid.add(point.point.at);
  Ties wishes(2 * ridge.size());
  parallel_ranges(0, static_cast<int>(ridge.size()), 1024, [&](int first, int last) {
    for (int i = first; i < last; ++i) std::ranges::copy(continuations(ridge, i, reach, grid), &wishes[2 * i]);
  });
  Ties ties(wishes.size(), none);
  for (int end = 0; end < std::ssize(ties); ++end) {
    if (wishes[end] != none && wishes[wishes[end]] == end) ties[end] = wishes[end];
  }
  Traces traces;
  for_each_chain(ties, [&](const std::vector<int>& chain, bool closed) {
    if (chain.size() < 2) return;
    Trace& trace = traces.emplace_back(Trace{{}, closed});
    trace.points.reserve(chain.size());
    for (const int end : chain) trace.points.push_back(ridge[end / 2].point);
  });
  return traces;
}

Traces join_ends(Traces traces, double widest, const Box& box, bool bridges) {
  if (traces.empty()) return {};
  Traces joined;
  for_each_chain(tie_ends(traces, widest, bridges, box), [&](const std::vector<int>& chain, bool closed) {
    Trace& whole = joined.emplace_back();
    for (const int end : chain) {
      Trace& part = traces[end / 2];
      if (end % 2 == 1) part.reverse();
      if (whole.points.empty()) {
        whole = std::move(part);
        continue;
      }
      bridge(whole, part.points.front());
      whole.points.insert(whole.points.end(), part.points.begin(), part.points.end());
    }
    if (closed) bridge(whole, TracePoint(whole.points.front()));
    whole.closed = whole.closed || closed;
  });
  return joined;
}

}  // namespace limn::kernels
