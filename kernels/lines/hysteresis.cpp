// Canny's hysteresis, with no jump that would pop between frames. A point is drawn if its own evidence is good, or if
// it has some and lies along the line from a stretch whose evidence is.
#include "kernels/lines/hysteresis.h"

namespace limn::kernels {
namespace {

/// Evidence is averaged over about a stair step. More would make it depend on how a line was chained.
constexpr int evidence_reach = 2;

/// Points on each side. Less is a detail, with nothing to carry.
constexpr int stretch_reach = 8;

void even_out(Stroke& stroke) {
  stroke.average(&StrokePoint::evidence, evidence_reach);
  stroke.average(&StrokePoint::strength, 1);
}

/// For each point, the best evidence that was kept up over a stretch of its line, less a little for the way from there.
std::vector<float> carried_evidence(const Stroke& stroke) {
  constexpr float loss_per_point = 0.002f;  // Limits how much of a line one change can turn on.
  std::vector<float> best(stroke.size());
  for (int i = 0; i < stroke.size(); ++i) best[i] = stroke[i].evidence * stroke[i].strength;
  sum_along(best, stretch_reach, stroke.closed);
  for (float& sum : best) sum /= static_cast<float>(2 * stretch_reach + 1);
  for (const int way : {1, -1}) {
    float carried = 0;
    for (int k = 0; k < (stroke.closed ? 2 : 1) * stroke.size(); ++k) {
      float& here = best[stroke.index(way > 0 ? k : stroke.size() - 1 - k)];
      carried = here = std::max(here, carried - loss_per_point);
    }
  }
  return best;
}

}  // namespace

void apply_hysteresis(Stroke& stroke) {
  constexpr Smoothstep appears{0.8, 1.0}, carries{0.4, 0.9};
  even_out(stroke);
  const std::vector<float> carried = carried_evidence(stroke);
  for (int i = 0; i < stroke.size(); ++i) {
    StrokePoint& point = stroke.points[i];
    point.strength *= appears(std::max(point.evidence, carried[i])) * carries(point.evidence);
  }
}

void apply_threshold(Stroke& stroke) {
  constexpr Smoothstep appears{0.85, 1.15};  // At 40 degrees, a decagon's edges are faint and an octagon's whole.
  even_out(stroke);
  for (StrokePoint& point : stroke.points) point.strength *= appears(point.evidence);
}

void fade_short_stretches(Stroke& stroke, const Box& frame) {
  constexpr int reach = 5;            // Points on each side, so that a line thins a little at a loose end.
  constexpr Smoothstep enough{1, 8};  // Pixels of full line.
  std::vector<float> ink(stroke.size());
  for (int i = 0; i < stroke.size(); ++i) ink[i] = static_cast<float>(stroke.spacing(i)) * stroke[i].strength;
  sum_along(ink, reach * stroke.scale, stroke.closed);
  for (int i = 0; i < stroke.size(); ++i) {
    // A line may go on beyond the frame, so at its edge what is seen counts double.
    const Point at = stroke[i].at;
    const double inside = std::min({at.x - frame.x0, frame.x1 - 1 - at.x, at.y - frame.y0, frame.y1 - 1 - at.y});
    stroke.points[i].strength *= enough(ink[i] * (2 - saturated(inside / (2 * reach))) / stroke.scale);
  }
}

}  // namespace limn::kernels
