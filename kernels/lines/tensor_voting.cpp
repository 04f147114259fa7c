// Tensor voting (Guy and Medioni, 1996), reduced to one number. Every point votes for those nearby that one smooth arc
// could join it to, by its strength. A point with few votes is a speck or a hook, and fades.
#include "kernels/lines/tensor_voting.h"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lines/tensor_voting.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

#ifndef LIMN_KERNELS_LINES_TENSOR_VOTING_SHARED
#define LIMN_KERNELS_LINES_TENSOR_VOTING_SHARED
namespace limn::kernels {
namespace {

/// Pixels. The end of a long line then has most of the support it needs.
constexpr float voting_reach = 11;
/// Votes are counted in whole numbers of this, so that their sum does not depend on the lanes.
constexpr float least_vote = 0x1p-18f;

/// Its place in the frame, its direction, and its weight.
using Voter = std::array<float, 5>;
/// The same of many, with a vector's room after the last.
using VoterRows = std::array<const float*, 5>;

}  // namespace
}  // namespace limn::kernels
#endif

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

/// What voters first..last-1 give to `self`.
int count_votes(const Voter& self, const VoterRows& voters, int first, int last) {
  constexpr float on_arc = 0.3f, off_arc = 2;  // Pixels.
  const hn::ScalableTag<float> d;
  const hn::RebindToSigned<decltype(d)> di;
  const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };
  const auto smoothstep = [&](auto value) HWY_ATTR {
    const auto t = saturate(d, value);
    return t * t * (all(3) - (t + t));
  };
  auto sum = hn::Zero(di);
  for (int i = first; i < last; i += static_cast<int>(hn::Lanes(d))) {
    const auto other = [&](int field) HWY_ATTR { return hn::LoadU(d, voters[field] + i); };
    const auto dx = other(0) - all(self[0]), dy = other(1) - all(self[1]);
    const auto cosine = all(self[2]) * other(2) + all(self[3]) * other(3), sign = hn::CopySign(all(1), cosine);
    // An arc's chord runs half way between the directions at its two ends.
    const auto u = all(self[2]) + sign * other(2), v = all(self[3]) + sign * other(3);
    const auto aside = hn::Abs(dx * v - dy * u) / hn::Sqrt(hn::Max(u * u + v * v, all(1e-12f)));
    const auto nearness = hn::Max(all(1) - hn::Sqrt(dx * dx + dy * dy) * all(1 / voting_reach), hn::Zero(d));
    const auto vote = other(4) * smoothstep(hn::Abs(cosine)) * nearness *
                      (all(1) - smoothstep((aside - all(on_arc)) * all(1 / (off_arc - on_arc))));
    sum += hn::ConvertTo(di, hn::IfThenElseZero(hn::FirstN(d, last - i), vote * all(1 / least_vote) + all(0.5f)));
  }
  return hn::GetLane(hn::SumOfLanes(di, sum));
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {
namespace {

HWY_EXPORT(count_votes);

/// A line may go on beyond the frame, so at its edge what is seen counts double.
double unseen_factor(Point at, const Box& frame) {
  const double inside = std::min({at.x - frame.x0, frame.x1 - 1 - at.x, at.y - frame.y0, frame.y1 - 1 - at.y});
  return 2 - std::clamp(inside / double{voting_reach}, 0.0, 1.0);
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
    rows_ = Plane({0, 0, starts_.back() + Plane::slack, 5}, 0.0f);
    for (const Trace& trace : traces) {
      const std::vector<float> given = contributions(trace);
      for (int i = 0; i < trace.size(); ++i) {
        const int place = --starts_[cell_of(trace[i].at)];
        const Voter one = voter(trace, i, given[i]);
        for (int field = 0; field < 5; ++field) rows_.row(field)[place] = one[field];
      }
    }
  }

  /// The pixels of line that lie on one arc with point i, counting less with distance. It stops once it has `enough`.
  float support(const Trace& trace, int i, double enough) const {
    const Point reach{voting_reach, voting_reach};
    const Voter self = voter(trace, i, 0);
    const VoterRows voters{rows_.row(0), rows_.row(1), rows_.row(2), rows_.row(3), rows_.row(4)};
    const int first = cell_of(trace[i].at - reach), last = cell_of(trace[i].at + reach);
    const int across = last % columns_ - first % columns_ + 1;
    const auto count = HWY_DYNAMIC_DISPATCH(count_votes);
    float sum = 0;
    for (int row = first; row <= last && sum < enough; row += columns_)
      sum += static_cast<float>(count(self, voters, starts_[row], starts_[row + across])) * least_vote;
    return sum;
  }

 private:
  static constexpr int cell = 4;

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
  Plane rows_;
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
#endif
