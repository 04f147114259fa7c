// Tensor voting (Guy and Medioni, 1996), reduced to one number. Every point votes for those nearby that one smooth arc
// could join it to, by its strength. A point with few votes is a speck or a hook, and fades.
#include "kernels/lines/tensor_voting.h"

#include "kernels/lines/point_grid.h"

namespace limn::kernels {
namespace {

/// Pixels. The end of a long line then has most of the support it needs.
constexpr double voting_reach = 11;

/// A line may go on beyond the frame, so at its edge what is seen counts double.
double unseen_factor(Point at, const Box& frame) {
  const double inside = std::min({at.x - frame.x0, frame.x1 - 1 - at.x, at.y - frame.y0, frame.y1 - 1 - at.y});
  return 2 - std::clamp(inside / voting_reach, 0.0, 1.0);
}

/// What each point gives to others. A ragged line makes less headway, and gives less.
std::vector<float> contributions(const Trace& trace) {
  std::vector<float> given(trace.size());
  for (int i = 0; i < trace.size(); ++i) {
    const double headway = trace.closed ? trace.spacing(i) : length(trace[i + 2].at - trace[i - 2].at) / 4;
    given[i] = static_cast<float>(headway * trace[i].strength);
  }
  return given;
}

class Voters {
 public:
  Voters(std::span<const Trace> traces, const Box& frame) : grid_(frame) {
    for (const Trace& trace : traces) {
      const std::vector<float> given = contributions(trace);
      for (int i = 0; i < trace.size(); ++i) {
        if (given[i] == 0) continue;
        grid_.add(trace[i].at);
        voters_.push_back({trace[i].at, trace.direction(i), given[i]});
      }
    }
  }

  /// The pixels of line that lie on one arc with the point, counting less with distance.
  double support(Point at, Point direction) const {
    constexpr Smoothstep off_arc{0.3, 2};  // Pixels.
    constexpr Smoothstep aligned{0, 1};    // A cosine.
    double sum = 0;
    grid_.for_each_within(voting_reach, at, [&](int number, float squared) {
      const Voter& voter = voters_[number];
      const double agreement = dot(direction, voter.direction);
      const Point way = unit(direction + voter.direction * (agreement < 0 ? -1 : 1));
      const double aside = std::abs(dot(voter.at - at, across(way)));
      sum +=
          voter.weight * aligned(std::abs(agreement)) * (1 - off_arc(aside)) * (1 - std::sqrt(squared) / voting_reach);
    });
    return sum;
  }

 private:
  struct Voter {
    Point at, direction;
    float weight;
  };

  PointGrid grid_;
  std::vector<Voter> voters_;
};

}  // namespace

void fade_unsupported(Traces& traces, double scale, const Box& frame) {
  const Smoothstep enough{1 * scale, 8 * scale};   // Pixels of full line.
  const auto reach = static_cast<int>(4 * scale);  // Points on each side.
  constexpr double own_weight = 0.9;               // An open line's own chain is only a floor under the vote.
  const Voters voters(std::span<const Trace>(traces).first(scale == 1 ? traces.size() : 0),
                      frame);  // Too slow over wider pixels.
  for_each_trace(traces, [&](Trace& trace) {
    // A loop is a shape of its own, however small.
    const std::vector<float> along = trace.sums(contributions(trace), trace.closed ? 4 * reach : reach);
    for (int i = 0; i < trace.size(); ++i) {
      TracePoint& point = trace.points[i];
      const double own = along[i] * (trace.closed || scale > 1 ? 1 : own_weight);
      if (point.strength == 0 || own >= enough.to) continue;
      point.strength *=
          enough(std::max(own, voters.support(point.at, trace.direction(i))) * unseen_factor(point.at, frame));
    }
  });
}

}  // namespace limn::kernels
