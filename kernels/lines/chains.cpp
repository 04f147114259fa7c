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
};

End end_of(const Pieces& pieces, int end) {
  constexpr int reach = 5;  // Long enough to see past a stair step.
  const int last = pieces.count(end / 2) - 1, within = std::min(reach, last);
  const StrokePoint tip = pieces.point(end / 2, end % 2 == 1 ? last : 0);
  return {tip.at, unit(tip.at - pieces.point(end / 2, end % 2 == 1 ? last - within : within).at), tip.wire()};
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

Ties tie_ends(const Pieces& pieces, double widest, const Box& box) {
  constexpr int grain = 1024, shortest_loop = 6;
  Ties ties(2 * pieces.chains.size(), untied);
  std::vector<End> ends(2 * pieces.chains.open_count());
  const auto count = static_cast<int>(ends.size());
  if (count == 0) return ties;
  for_each_index(count, grain, [&](int end) { ends[end] = end_of(pieces, end); });
  PointGrid grid(box);
  for (const End& end : ends) grid.add(end.at);
  // The cheap ties go first in any case. Making them before the others are listed keeps that list short in a crowd.
  for (const double dearest : {1.5, HUGE_VAL}) {
    auto offers = collect<std::tuple<double, int, int>>(0, count, grain, [&](int end, auto& found) {
      if (ties[end] != untied) return;
      grid.for_each_within(std::min(widest, dearest), ends[end].at, [&](int other, float) {
        if (other <= end || ties[other] != untied) return;
        if (other / 2 == end / 2 && pieces.count(end / 2) < shortest_loop) return;
        const std::optional<double> cost = cost_of_joining(ends[end], ends[other]);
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
void bridge(Stroke& stroke, const StrokePoint& next) {
  const Point from = stroke.points.back().at, gap = next.at - from;
  if (length(gap) < 1e-6 && stroke.size() > 1) stroke.points.pop_back();
  const auto steps = static_cast<int>(std::lround(length(gap)));
  for (int step = 1; step < steps; ++step) {
    StrokePoint between = 2 * step < steps ? stroke.points.back() : next;
    between.at = from + gap * (1.0 * step / steps);
    between.tolerance = unplaced;
    stroke.points.push_back(between);
  }
}

/// The pieces that are entered by those ends, as one.
Stroke joined(const Pieces& pieces, std::span<const int> ends, bool closed) {
  Stroke whole{{}, closed || pieces.chains.is_closed(ends.front() / 2)};
  std::size_t total = 0;
  for (const int end : ends) total += pieces.count(end / 2);
  whole.points.reserve(total + std::min<std::size_t>(ends.size(), 4));  // Gaps add a few.
  for (const int end : ends) {
    for (int k = 0, count = pieces.count(end / 2); k < count; ++k) {
      StrokePoint point = pieces.point(end / 2, end % 2 == 1 ? count - 1 - k : k);
      if (end % 2 == 1) point.swap_sides();
      if (k == 0 && !whole.points.empty()) bridge(whole, point);
      whole.points.push_back(point);
    }
  }
  if (closed) bridge(whole, StrokePoint(whole.points.front()));
  return whole;
}

}  // namespace

Chains::Chains(const Ties& ties, int shortest) {
  std::vector<bool> used(ties.size() / 2);
  ends_.reserve(used.size());
  for (const bool closed : {false, true}) {
    open_count_ = size();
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

Strokes join_ends(const Pieces& pieces, double widest, const Box& box) {
  const Chains lines(tie_ends(pieces, widest, box));
  Strokes strokes(lines.size());
  for_each_index(lines.size(), 16, [&](int i) { strokes[i] = joined(pieces, lines[i], lines.is_closed(i)); });
  return strokes;
}

}  // namespace limn::kernels
