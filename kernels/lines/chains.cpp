// The ends of pieces are paired greedily, the straightest and closest first, which carries lines through junctions and
// over small gaps.
#include "kernels/lines/chains.h"

#include <optional>
#include <tuple>

#include "kernels/image/parallel.h"
#include "kernels/lines/point_grid.h"

namespace limn::kernels {
namespace {

/// End 2 i is the first point of piece i.
struct End {
  Point at, outward;
  std::uint32_t wire;
  int reach = 0;  ///< How wide a gap it may cross to an end that points straight back.
};

/// The point that many in from an end: round a loop, or as far as the other end.
TracePoint point_within(const Pieces& pieces, int end, int steps) {
  const int count = pieces.count(end / 2);
  const int k = pieces.chains.is_closed(end / 2) ? steps % count : std::min(steps, count - 1);
  return pieces.point(end / 2, end % 2 == 1 ? count - 1 - k : k);
}

End end_of(const Pieces& pieces, int end) {
  constexpr int reach = 5;  // Long enough to see past a stair step.
  const TracePoint tip = point_within(pieces, end, 0);
  return {tip.at, unit(tip.at - point_within(pieces, end, reach).at), tip.wire()};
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
void extend_reach(End& end, const Pieces& pieces, int number, const PointGrid& ends) {
  constexpr int points_per_pixel = 4, widest_straight_gap = 10, shortest_run_up = 6;
  const int by_length = std::min(pieces.count(number / 2) / points_per_pixel, widest_straight_gap);
  int near = 0;
  if (by_length > 0) ends.for_each_within(1, end.at, [&](int, float) { ++near; });
  if (near == 1) end.reach = by_length;
  if (2 * end.reach >= shortest_run_up) end.outward = unit(end.at - point_within(pieces, number, 2 * end.reach).at);
}

std::optional<double> cost_of_tie(const Pieces& pieces, std::span<const End> ends, int a, int b, double widest) {
  constexpr double in_line = 0.95;  // The cosine between each end and the way over a wide gap.
  constexpr int shortest_loop = 6;
  if (pieces.chains.is_closed(b / 2) || (a / 2 == b / 2 && pieces.count(a / 2) < shortest_loop)) return std::nullopt;
  if (const Point gap = ends[b].at - ends[a].at; length(gap) > widest) {
    const double aim = std::min(dot(unit(gap), ends[a].outward), -dot(unit(gap), ends[b].outward));
    if (length(gap) > ends[b].reach || aim < in_line) return std::nullopt;
  }
  return cost_of_joining(ends[a], ends[b]);
}

Ties tie_ends(const Pieces& pieces, double widest, bool bridges, const Box& box) {
  constexpr int grain = 1024;
  const int count = 2 * pieces.chains.size();
  Ties ties(count, untied);
  if (pieces.chains.is_closed(0)) return ties;  // Then all are.
  std::vector<End> ends(count);
  for_each_index(count, grain, [&](int end) { ends[end] = end_of(pieces, end); });
  PointGrid grid(box);
  for (const End& end : ends) grid.add(end.at);
  for_each_index(bridges ? count : 0, grain, [&](int end) { extend_reach(ends[end], pieces, end, grid); });
  // The cheap ties go first in any case. Making them before the others are listed keeps that list short in a crowd.
  for (const double dearest : {1.5, HUGE_VAL}) {
    auto offers = collect<std::tuple<double, int, int>>(0, count, grain, [&](int end, auto& found) {
      if (ties[end] != untied || pieces.chains.is_closed(end / 2)) return;
      const double reach = std::min(std::max<double>(widest, ends[end].reach), dearest + 0.1);
      grid.for_each_within(reach, ends[end].at, [&](int other, float) {
        if (other <= end || ties[other] != untied) return;
        const std::optional<double> cost = cost_of_tie(pieces, ends, end, other, widest);
        if (cost && *cost <= dearest) found.emplace_back(*cost, end, other);
      });
    });
    std::sort(offers.begin(), offers.end());
    for (const auto& [cost, a, b] : offers) {
      if (ties[a] == untied && ties[b] == untied) ties[a] = b, ties[b] = a;
    }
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

/// The pieces that are entered by those ends, as one.
Trace joined(const Pieces& pieces, std::span<const int> ends, bool closed) {
  Trace whole{{}, closed || pieces.chains.is_closed(ends.front() / 2)};
  std::size_t total = 0;
  for (const int end : ends) total += pieces.count(end / 2);
  whole.points.reserve(total + std::min<std::size_t>(ends.size(), 4));  // Gaps add a few.
  for (const int end : ends) {
    for (int k = 0, count = pieces.count(end / 2); k < count; ++k) {
      TracePoint point = pieces.point(end / 2, end % 2 == 1 ? count - 1 - k : k);
      if (end % 2 == 1) point.swap_sides();
      if (k == 0 && !whole.points.empty()) bridge(whole, point);
      whole.points.push_back(point);
    }
  }
  if (closed) bridge(whole, TracePoint(whole.points.front()));
  return whole;
}

}  // namespace

Chains::Chains(const Ties& ties, int shortest) {
  std::vector<bool> used(ties.size() / 2);
  ends_.reserve(used.size());
  for (const bool closed : {false, true}) {
    first_closed_ = size();
    for (int start = 0; start < std::ssize(ties); ++start) {
      if (used[start / 2] || (!closed && ties[start] != untied)) continue;
      for (int end = start; end != untied && !used[end / 2]; end = ties[end ^ 1]) {
        used[end / 2] = true;
        ends_.push_back(end);
      }
      if (std::ssize(ends_) - starts_.back() >= shortest) starts_.push_back(static_cast<int>(ends_.size()));
      ends_.resize(starts_.back());
    }
  }
}

Traces join_ends(const Pieces& pieces, double widest, const Box& box, bool bridges) {
  if (pieces.chains.size() == 0) return {};
  const Chains lines(tie_ends(pieces, widest, bridges, box));
  Traces traces(lines.size());
  for_each_index(lines.size(), 16, [&](int i) { traces[i] = joined(pieces, lines[i], lines.is_closed(i)); });
  return traces;
}

}  // namespace limn::kernels
