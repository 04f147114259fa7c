// Canny's hysteresis, with no jump that would pop between frames. A point is drawn if its own evidence is good, or if
// it has some and lies along the line from a stretch whose evidence is.
#include "kernels/lines/hysteresis.h"

namespace limn::kernels {
namespace {

/// Evidence is averaged over about a stair step. More would make it depend on how a line was chained.
constexpr int evidence_reach = 2;

/// Points on each side. Less is a detail, with nothing to carry.
constexpr int stretch_reach = 8;

void even_out(Trace& trace) {
  trace.average(&TracePoint::evidence, evidence_reach);
  trace.average(&TracePoint::strength, 1);
}

/// For each point, the best evidence that was kept up over a stretch of its line, less a little for the way from there.
std::vector<float> carried_evidence(const Trace& trace) {
  constexpr float plenty = 1.4f;            // So that a few loud points do not pass for a stretch.
  constexpr float loss_per_point = 0.002f;  // Limits how much of a line one change can turn on.
  std::vector<float> best(trace.size());
  for (int i = 0; i < trace.size(); ++i) best[i] = std::min(trace[i].evidence, plenty) * trace[i].strength;
  sum_along(best, stretch_reach, trace.closed);
  for (float& sum : best) sum /= static_cast<float>(2 * stretch_reach + 1);
  for (const int way : {1, -1}) {
    float carried = 0;
    for (int k = 0; k < (trace.closed ? 2 : 1) * trace.size(); ++k) {
      float& here = best[trace.index(way > 0 ? k : trace.size() - 1 - k)];
      carried = here = std::max(here, carried - loss_per_point);
    }
  }
  return best;
}

/// The evidence with its short dips filled, as a morphological closing does.
std::vector<float> without_dips(const Trace& trace) {
  std::vector<float> filled(trace.size());
  for (int i = 0; i < trace.size(); ++i) {
    std::array best{trace[i].evidence, trace[i].evidence};
    for (int k = 1; k <= stretch_reach && trace[i].evidence < 1; ++k)
      best = {std::max(best[0], trace[i - k].evidence), std::max(best[1], trace[i + k].evidence)};
    filled[i] = std::min(best[0], best[1]);
  }
  return filled;
}

}  // namespace

void apply_hysteresis(Trace& trace) {
  constexpr Smoothstep appears{0.8, 1.0}, carries{0.4, 0.9};
  even_out(trace);
  const std::vector<float> carried = carried_evidence(trace), own = without_dips(trace);
  for (int i = 0; i < trace.size(); ++i) {
    TracePoint& point = trace.points[i];
    point.strength *= appears(std::max(point.evidence, carried[i])) * carries(own[i]);
  }
}

void apply_threshold(Trace& trace) {
  constexpr Smoothstep appears{0.85, 1.15};  // At 40 degrees, a decagon's edges are faint and an octagon's whole.
  even_out(trace);
  for (TracePoint& point : trace.points) point.strength *= appears(point.evidence);
}

}  // namespace limn::kernels
