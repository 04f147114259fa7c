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
/// Many voters, as a row for each field, with a vector's room after the last. They are sorted into rows of cells, so
/// that those near a point lie side by side.
struct Electorate {
  static constexpr int cell = 4;
  Plane fields;
  int columns;
  std::vector<int> starts;  ///< Of each cell's voters.
};

}  // namespace
}  // namespace limn::kernels
#endif

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

/// What the voters in those cells give to `self`. It counts from the middle row outwards, until it has `enough`.
float count_votes(const Voter& self, const Electorate& voters, const Box& cells, float enough) {
  constexpr float on_arc = 0.3f, off_arc = 2;  // Pixels.
  const hn::ScalableTag<float> d;
  const hn::RebindToSigned<decltype(d)> di;
  const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };
  const auto smoothstep = [&](auto value) HWY_ATTR {
    const auto t = saturate(d, value);
    return t * t * (all(3) - (t + t));
  };
  auto sum = hn::Zero(di);
  float total = 0;
  for (int k = 0; k < cells.height() && total < enough; ++k) {
    const int row = cells.y0 + (cells.height() - 1) / 2 + (k % 2 == 0 ? -k : k + 1) / 2;
    const int first = voters.starts[row * voters.columns + cells.x0],
              last = voters.starts[row * voters.columns + cells.x1];
    for (int i = first; i < last; i += static_cast<int>(hn::Lanes(d))) {
      const auto other = [&](int field) HWY_ATTR { return hn::LoadU(d, voters.fields.row(field) + i); };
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
    total = static_cast<float>(hn::GetLane(hn::SumOfLanes(di, sum))) * least_vote;
  }
  return total;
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

/// A ragged line makes less headway, and gives less.
std::vector<Voter> voters_of(const Trace& trace, const Box& frame) {
  std::vector<Voter> voters(trace.size());
  for (int i = 0; i < trace.size(); ++i) {
    if (trace[i].strength == 0) continue;
    const Point at = trace[i].at - centre_of({frame.x0, frame.y0}), way = trace.direction(i);
    const double headway = trace.closed ? trace.spacing(i) : length(trace[i + 2].at - trace[i - 2].at) / 4;
    voters[i] = {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(way.x),
                 static_cast<float>(way.y), static_cast<float>(headway * trace[i].strength)};
  }
  return voters;
}

/// Those within `reach` of the voter.
Box cells_around(const Voter& voter, float reach, const Box& frame) {
  const auto cell = [](float at, int size) { return std::clamp(static_cast<int>(at), 0, size) / Electorate::cell; };
  return {cell(voter[0] - reach, frame.width()), cell(voter[1] - reach, frame.height()),
          cell(voter[0] + reach, frame.width()) + 1, cell(voter[1] + reach, frame.height()) + 1};
}

Electorate electorate_of(std::span<const std::vector<Voter>> by_trace, const Box& frame) {
  Electorate all{{}, frame.width() / Electorate::cell + 1, {}};
  all.starts.resize(all.columns * (frame.height() / Electorate::cell + 1) + 1);
  const auto for_each_voter = [&](auto visit) {
    for (const std::vector<Voter>& voters : by_trace) {
      for (const Voter& voter : voters) {
        const Box cell = cells_around(voter, 0, frame);
        if (voter[4] > 0) visit(voter, all.starts[cell.y0 * all.columns + cell.x0]);
      }
    }
  };
  for_each_voter([](const Voter&, int& count) { ++count; });
  std::partial_sum(all.starts.begin(), all.starts.end(), all.starts.begin());
  all.fields = Plane({0, 0, all.starts.back() + Plane::slack, 5}, 0.0f);
  for_each_voter([&](const Voter& voter, int& start) {
    --start;
    for (int field = 0; field < 5; ++field) all.fields.row(field)[start] = voter[field];
  });
  return all;
}

}  // namespace

void fade_unsupported(Traces& traces, double scale, const Box& frame) {
  const Smoothstep enough{1 * scale, 8 * scale};   // Pixels of full line.
  const auto reach = static_cast<int>(4 * scale);  // Points on each side.
  constexpr double own_weight = 0.9;               // An open line's own chain is only a floor under the vote.
  std::vector<std::vector<Voter>> voters(traces.size());
  for_each_trace(traces, [&](Trace& trace) { voters[&trace - traces.data()] = voters_of(trace, frame); });
  // Voting is too slow over wider pixels.
  const Electorate electorate = electorate_of(std::span(voters).first(scale == 1 ? voters.size() : 0), frame);
  for_each_trace(traces, [&](Trace& trace) {
    const std::vector<Voter>& own = voters[&trace - traces.data()];
    std::vector<float> along(own.size());
    std::ranges::transform(own, along.begin(), [](const Voter& voter) { return voter[4]; });
    // A loop is a shape of its own, however small.
    sum_along(along, trace.closed ? 4 * reach : reach, trace.closed);
    for (int i = 0; i < trace.size(); ++i) {
      TracePoint& point = trace.points[i];
      const double least = along[i] * (trace.closed || scale > 1 ? 1 : own_weight);
      if (point.strength == 0 || least >= enough.to) continue;
      const double votes =
          scale > 1 ? 0
                    : HWY_DYNAMIC_DISPATCH(count_votes)(own[i], electorate, cells_around(own[i], voting_reach, frame),
                                                        static_cast<float>(enough.to));
      point.strength *= enough(std::max(least, votes) * unseen_factor(point.at, frame));
    }
  });
}

}  // namespace limn::kernels
#endif
