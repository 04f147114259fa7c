// Edge linking. Crossings are linked as in marching squares: a square between four pixel centres that has two crossings
// joins them, and one that has more is a junction. Points on a ridge have no such grid, so each is linked to the
// neighbour that continues it best, if that neighbour chooses it too. Either gives pieces, which chains.cpp joins.
#include "kernels/lines/linking.h"

#include "kernels/image/parallel.h"
#include "kernels/lines/chains.h"
#include "kernels/lines/point_grid.h"

namespace limn::kernels {
namespace {

/// End 2 i of crossing i is in the square to its right or below it, and its other end in the square before. This has,
/// for each end, the next of those in its square, as a circular list.
using Rings = std::vector<int>;

Rings rings_of(const std::vector<Crossing>& crossings, const Box& box) {
  Rings rings(2 * crossings.size());
  const auto count = static_cast<int>(crossings.size());
  const auto start_of = [&](int y) {
    const auto row = [](const Crossing& crossing) { return crossing.first.y; };
    return static_cast<int>(std::ranges::lower_bound(crossings, y, {}, row) - crossings.begin());
  };
  const Box squares{box.x0 - 1, box.y0 - 1, box.x1, box.y1};
  for_each_strip(squares, [&](int y0, int y1) {
    std::vector<int> firsts(squares.width(), untied);
    for (int y = y0, start = start_of(y0); y < y1; ++y) {
      while (start < count && crossings[start].first.y < y) ++start;
      const auto for_each_end = [&](auto visit) {
        for (int i = start; i < count && crossings[i].first.y + (crossings[i].down ? 1 : 0) <= y + 1; ++i) {
          int* square = &firsts[crossings[i].first.x - squares.x0];
          visit(2 * i + crossings[i].first.y - y, *square);
          if (crossings[i].down) visit(2 * i + 1, square[-1]);
        }
      };
      for_each_end([&](int end, int& first) {
        rings[end] = end;
        if (first == untied) first = end;
        std::swap(rings[end], rings[first]);
      });
      for_each_end([](int, int& first) { first = untied; });
    }
  });
  return rings;
}

Chains chains_of(const Rings& rings) {
  Ties ties(rings.size());
  for (int end = 0; end < std::ssize(rings); ++end)
    ties[end] = rings[end] != end && rings[rings[end]] == end ? rings[end] : untied;
  return Chains(ties);
}

/// A piece runs from junction to junction, and has a point in the middle of each.
class CrossingPieces final : public Pieces {
 public:
  CrossingPieces(const std::vector<Crossing>& crossings, const Rings& rings)
      : Pieces(chains_of(rings)), crossings_(crossings), rings_(rings) {
    junctions_.reserve(chains.size());
    for (int i = 0; i < chains.size(); ++i)
      junctions_.push_back({is_junction(chains[i].front()), is_junction(chains[i].back() ^ 1)});
  }

  int count(int piece) const override {
    return static_cast<int>(chains[piece].size()) + (junctions_[piece][0] ? 1 : 0) + (junctions_[piece][1] ? 1 : 0);
  }

  StrokePoint point(int piece, int k) const override {
    const std::span<const int> ends = chains[piece];
    const auto [starts_at_one, ends_at_one] = junctions_[piece];
    const int i = k - (starts_at_one ? 1 : 0), last = static_cast<int>(ends.size()) - 1;
    StrokePoint point = entered_by(ends[std::clamp(i, 0, last)]);
    // Three coverages meet in a Y, even where the true lines make a T.
    if ((i <= 0 && starts_at_one) || (i >= last && ends_at_one)) point.tolerance = unplaced;
    if (i < 0 || i > last) point.at = middle_of(i < 0 ? ends.front() : ends.back() ^ 1);
    return point;
  }

 private:
  bool is_junction(int end) const { return rings_[rings_[end]] != end; }

  Point middle_of(int end) const {
    Point sum = crossings_[end / 2].point();
    int members = 1;
    for (int other = rings_[end]; other != end; other = rings_[other], ++members)
      sum = sum + crossings_[other / 2].point();
    return sum * (1.0 / members);
  }

  StrokePoint entered_by(int end) const {
    const Crossing& crossing = crossings_[end / 2];
    StrokePoint point;
    point.at = crossing.point();
    point.tolerance = crossing.tolerance;
    point.evidence = crossing.evidence;
    const bool second_is_across = crossing.down == (end % 2 == 1);
    point.front = crossing.pixel(second_is_across ? 1 : 0);
    point.behind = crossing.pixel(second_is_across ? 0 : 1);
    return point;
  }

  const std::vector<Crossing>& crossings_;
  const Rings& rings_;
  std::vector<std::array<bool, 2>> junctions_;  ///< Whether each piece starts at one, and ends at one.
};

/// The ends of other points that best continue point i, ahead of it and behind.
std::array<int, 2> continuations(const std::vector<RidgePoint>& ridge, int i, double reach, const PointGrid& grid) {
  // A point may lie this far to the side, and more with distance: enough for noise and for a right angle's diagonal.
  constexpr double sidestep = 0.45, sidestep_per_pixel = 0.7;
  const RidgePoint& here = ridge[i];
  std::array best{untied, untied};
  std::array<double, 2> least{INFINITY, INFINITY};
  grid.for_each_within(reach, here.at, [&](int other, float) {
    const RidgePoint& there = ridge[other];
    if (other == i || there.wire != here.wire) return;
    const double agreement = dot(here.direction, there.direction);
    const Point way = unit(here.direction + there.direction * (agreement < 0 ? -1 : 1));
    const Point offset = there.at - here.at;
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

Chains chains_of(const std::vector<RidgePoint>& ridge, const Box& box, double reach) {
  PointGrid grid(box);
  for (const RidgePoint& point : ridge) grid.add(point.at);
  Ties wishes(2 * ridge.size());
  for_each_index(static_cast<int>(ridge.size()), 1024,
                 [&](int i) { std::ranges::copy(continuations(ridge, i, reach, grid), &wishes[2 * i]); });
  Ties ties(wishes.size(), untied);
  for (int end = 0; end < std::ssize(ties); ++end) {
    if (wishes[end] != untied && wishes[wishes[end]] == end) ties[end] = wishes[end];
  }
  return Chains(ties, 2);
}

class RidgePieces final : public Pieces {
 public:
  RidgePieces(const std::vector<RidgePoint>& ridge, const Box& box, double reach)
      : Pieces(chains_of(ridge, box, reach)), ridge_(ridge) {}

  int count(int piece) const override { return static_cast<int>(chains[piece].size()); }

  StrokePoint point(int piece, int k) const override {
    const RidgePoint& top = ridge_[chains[piece][k] / 2];
    StrokePoint point;
    point.at = top.at;
    point.tolerance = {top.tolerance, top.tolerance};
    point.strength = top.strength;
    point.evidence = top.evidence;
    point.front_id = top.wire;
    point.front = point.behind = top.pixel;
    point.half_thickness = top.half_thickness;
    return point;
  }

 private:
  const std::vector<RidgePoint>& ridge_;
};

}  // namespace

Strokes link_crossings(const std::vector<Crossing>& crossings, const Box& box, double widest_gap) {
  if (crossings.empty()) return {};
  const Rings rings = rings_of(crossings, box);
  return join_ends(CrossingPieces(crossings, rings), widest_gap, box);
}

Strokes link_ridge(const std::vector<RidgePoint>& ridge, const Box& box, double widest_gap, double reach) {
  return ridge.empty() ? Strokes() : join_ends(RidgePieces(ridge, box, reach), widest_gap, box);
}

}  // namespace limn::kernels
