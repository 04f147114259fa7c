#include "kernels/linework.h"

#include <numeric>

#include "kernels/parallel.h"

namespace limn::kernels {
namespace {

constexpr int none = -1;

class CrossingIndex {
 public:
  explicit CrossingIndex(const Crossings& crossings)
      : crossings_(crossings), first_y_(crossings.empty() ? 0 : crossings[0].y) {
    for (int i = 0; i < std::ssize(crossings); ++i) starts_.resize(line_of(crossings[i].y, crossings[i].down) + 1, i);
    starts_.push_back(static_cast<int>(crossings.size()));
  }

  int find(int x, int y, bool down) const {
    const int line = line_of(y, down);
    if (line < 0 || line + 1 >= std::ssize(starts_)) return none;
    const auto end = crossings_.begin() + starts_[line + 1];
    const auto found = std::partition_point(crossings_.begin() + starts_[line], end,
                                            [x](const Crossing& other) { return other.x < x; });
    return found != end && found->x == x ? static_cast<int>(found - crossings_.begin()) : none;
  }

 private:
  int line_of(int y, bool down) const { return 2 * (y - first_y_) + (down ? 1 : 0); }

  const Crossings& crossings_;
  int first_y_;
  std::vector<int> starts_;
};

/// What a crossing leads to in the square of four pixel centres on one side of it.
struct Side {
  std::array<int, 3> others{none, none, none};
  int count = 0;
};
using Sides = std::array<Side, 2>;

double squared_distance(const Point& a, const Point& b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/// The closest crossing a little way ahead of a loose end.
int bridge(const Crossings& crossings, const CrossingIndex& index, const Crossing& from, int direction) {
  const Point start = from.point();
  int best = none;
  double best_distance = 2.6 * 2.6;
  for (int y = from.y - 2; y <= from.y + 2; ++y) {
    for (int x = from.x - 2; x <= from.x + 2; ++x) {
      for (const bool down : {false, true}) {
        const int other = index.find(x, y, down);
        if (other == none) continue;
        const Point end = crossings[other].point();
        const double ahead = direction * (from.down ? end.x - start.x : end.y - start.y);
        if (ahead < 0.5 || squared_distance(start, end) >= best_distance) continue;
        best_distance = squared_distance(start, end);
        best = other;
      }
    }
  }
  return best;
}

std::vector<Sides> link(const Crossings& crossings) {
  const CrossingIndex index(crossings);
  std::vector<Sides> links(crossings.size());
  parallel_ranges(0, static_cast<int>(crossings.size()), 1024, [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      const Crossing& crossing = crossings[i];
      for (const int back : {0, 1}) {
        const int x = crossing.x - (crossing.down ? back : 0), y = crossing.y - (crossing.down ? 0 : back);
        Side& side = links[i][back];
        for (const int other : {index.find(x, y, false), index.find(x, y, true), index.find(x + 1, y, true),
                                index.find(x, y + 1, false)}) {
          if (other != none && other != i) side.others[side.count++] = other;
        }
        if (side.count > 0) continue;
        side.others[0] = bridge(crossings, index, crossing, back == 1 ? -1 : 1);
        side.count = side.others[0] != none ? 1 : 0;
      }
    }
  });
  return links;
}

/// Draws each doubtful crossing towards the middle of its two neighbours, no farther than its doubt allows.
void smooth(Crossings& crossings, const std::vector<Sides>& links) {
  constexpr int rounds = 8;
  const Crossings measured = crossings;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t step = 0; step < crossings.size(); ++step) {
      const std::size_t i = round % 2 == 0 ? step : crossings.size() - 1 - step;
      Crossing& crossing = crossings[i];
      if (crossing.doubt == 0 || links[i][0].count != 1 || links[i][1].count != 1) continue;
      const Point a = crossings[links[i][0].others[0]].point(), b = crossings[links[i][1].others[0]].point();
      const auto middle =
          static_cast<float>(crossing.down ? (a.y + b.y) / 2 - crossing.y : (a.x + b.x) / 2 - crossing.x);
      crossing.at = std::clamp(middle, measured[i].at - crossing.doubt, measured[i].at + crossing.doubt);
    }
  }
}

float weight(const Crossing& crossing) {
  constexpr float thinnest = 0.3f;
  return std::min(1.0f, thinnest + (1 - thinnest) * (crossing.strength - weakest_crossing) / (1 - weakest_crossing));
}

}  // namespace

void add_crossings(Crossings& crossings, const Crossings& more) {
  const CrossingIndex index(crossings);
  Crossings fresh;
  std::copy_if(more.begin(), more.end(), std::back_inserter(fresh), [&](const Crossing& crossing) {
    for (const int steps : {0, -1, 1}) {
      if (index.find(crossing.next_x(steps), crossing.next_y(steps), crossing.down) != none) return false;
    }
    return true;
  });
  const auto added = crossings.insert(crossings.end(), fresh.begin(), fresh.end());
  std::inplace_merge(crossings.begin(), added, crossings.end());
}

void snap_crossings(Crossings& crossings, const Crossings& guides) {
  const CrossingIndex index(guides);
  for (Crossing& crossing : crossings) {
    const int guide = index.find(crossing.x, crossing.y, crossing.down);
    if (guide == none || guides[guide].doubt >= crossing.doubt) continue;
    crossing.at = guides[guide].at;
    crossing.doubt = guides[guide].doubt;
  }
}

void keep_lines(Crossings& crossings) {
  constexpr int shortest_line = 4;
  const std::vector<Sides> links = link(crossings);
  std::vector<int> parents(crossings.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](int i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
  };
  for (int i = 0; i < std::ssize(crossings); ++i) {
    for (const Side& side : links[i]) {
      for (int k = 0; k < side.count; ++k) parents[root(side.others[k])] = root(i);
    }
  }
  std::vector<int> strong(crossings.size());
  for (int i = 0; i < std::ssize(crossings); ++i) strong[root(i)] += crossings[i].strength >= 1 ? 1 : 0;
  Crossings kept;
  for (int i = 0; i < std::ssize(crossings); ++i) {
    if (strong[root(i)] >= shortest_line) kept.push_back(crossings[i]);
  }
  crossings = std::move(kept);
}

std::vector<Stroke> trace_lines(Crossings crossings) {
  const std::vector<Sides> links = link(crossings);
  smooth(crossings, links);
  std::vector<Stroke> strokes;
  for (int i = 0; i < std::ssize(crossings); ++i) {
    const Point here = crossings[i].point();
    for (const Side& side : links[i]) {
      Point meeting = here;  // Half way along a line, or the middle of a junction.
      for (int k = 0; k < side.count; ++k) {
        const Point other = crossings[side.others[k]].point();
        meeting.x += (other.x - here.x) / (side.count + 1);
        meeting.y += (other.y - here.y) / (side.count + 1);
      }
      const auto answers = [i](const Side& back) { return back.others[0] == i; };
      if (side.count == 1 && std::none_of(links[side.others[0]].begin(), links[side.others[0]].end(), answers)) {
        meeting = crossings[side.others[0]].point();  // A bridge, which no stroke comes to meet.
      }
      strokes.push_back({here, meeting, weight(crossings[i])});
    }
  }
  return strokes;
}

}  // namespace limn::kernels
