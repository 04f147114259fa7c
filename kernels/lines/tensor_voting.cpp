// Tensor voting (Guy and Medioni, 1996), reduced to one number. Every point votes for those nearby that one smooth arc
// could join it to, by its strength. A point with few votes is a speck or a hook, and fades.
#include "kernels/lines/tensor_voting.h"

#include <numeric>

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

/// The voters, sorted into rows of cells, so that those near a point lie side by side.
class Voters {
 public:
  Voters(std::span<const Trace> traces, const Box& frame)
      : frame_(frame), columns_(frame.width() / cell + 1), starts_(columns_ * (frame.height() / cell + 1) + 1) {
    for (const Trace& trace : traces) {
      for (const TracePoint& point : trace.points) ++starts_[cell_of(point.at)];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    voters_.resize(starts_.back());
    for (const Trace& trace : traces) {
      const std::vector<float> given = contributions(trace);
      for (int i = 0; i < trace.size(); ++i) voters_[--starts_[cell_of(trace[i].at)]] = voter(trace, i, given[i]);
    }
  }

  /// The pixels of line that lie on one arc with point i, counting less with distance. It stops once it has `enough`.
  float support(const Trace& trace, int i, double enough) const {
    constexpr Smoothstep off_arc{0.3, 2};  // Pixels.
    constexpr auto reach = static_cast<float>(voting_reach), widest = static_cast<float>(off_arc.to);
    const Voter self = voter(trace, i, 0);
    const int first = cell_of(trace[i].at - Point{reach, reach}), last = cell_of(trace[i].at + Point{reach, reach});
    const int across = last % columns_ - first % columns_ + 1;
    float sum = 0;
    for (int row = first; row <= last && sum < enough; row += columns_) {
      for (const Voter& other : std::span(voters_.data() + starts_[row], voters_.data() + starts_[row + across])) {
        const float dx = other.x - self.x, dy = other.y - self.y, cosine = self.u * other.u + self.v * other.v;
        // An arc's chord runs half way between the directions at its two ends.
        const float sign = std::copysign(1.0f, cosine), u = self.u + sign * other.u, v = self.v + sign * other.v;
        const float aside = dx * v - dy * u, chord = u * u + v * v, squared = dx * dx + dy * dy;
        if (std::max(aside * aside - widest * widest * chord, squared - reach * reach) >= 0) continue;
        sum += other.weight * Smoothstep{0, 1}(sign * cosine) * (1 - off_arc(std::abs(aside) / std::sqrt(chord))) *
               (1 - std::sqrt(squared) / reach);
      }
    }
    return sum;
  }

 private:
  static constexpr int cell = 4;
  struct Voter {
    float x, y, u, v, weight;  ///< Its place in the frame, and its direction.
  };

  Voter voter(const Trace& trace, int i, float weight) const {
    const Point at = trace[i].at - centre_of({frame_.x0, frame_.y0}), way = trace.direction(i);
    return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(way.x), static_cast<float>(way.y),
            weight};
  }

  int cell_of(Point at) const {
    const Pixel pixel = pixel_at(at, frame_);
    return (pixel.y - frame_.y0) / cell * columns_ + (pixel.x - frame_.x0) / cell;
  }

  Box frame_;
  int columns_;
  std::vector<int> starts_;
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
          enough(std::max(own, double{voters.support(trace, i, enough.to)}) * unseen_factor(point.at, frame));
    }
  });
}

}  // namespace limn::kernels
