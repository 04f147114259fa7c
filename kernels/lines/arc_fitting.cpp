// Local regression at several scales. Overlapping stretches of the line are each fitted with a parabola by least
// squares. A fit counts only as far as it passes within the points' tolerances, so none holds across a corner. The
// points move onto the blend of the fits that count; the stretches then double in length, until none fits.
#include "kernels/lines/arc_fitting.h"

namespace limn::kernels {
namespace {

/// Points on each side of the middle of the shortest and the longest stretch that is fitted. The longest spans the
/// stair steps of a line one degree off an axis.
constexpr int shortest_reach = 3, longest_reach = 96;
/// For points that are already placed within their pixels, and have only noise to lose.
constexpr int longest_placed_reach = 12;

/// A stretch of points, seen from its chord, and the parabola that fits them best.
class Arc {
 public:
  /// Returns from 0 to 1 how well it fits. `first` and `last` may be beyond the ends of a loop.
  float fit(const Trace& trace, int first, int last) {
    const Point chord = trace[last].at - trace[first].at, middle = trace[first].at + chord * 0.5;
    const double span = length(chord);
    if (span < 1) return 0;
    normal_ = across(chord * (1 / span));
    const Point along = chord * (2 / (span * span));
    samples_.resize(last - first + 1);
    for (int i = first; i <= last; ++i) {
      const TracePoint& point = trace[i];
      samples_[i - first] = {dot(point.at - middle, along), dot(point.at - middle, normal_),
                             std::abs(normal_.x) * point.tolerance.x + std::abs(normal_.y) * point.tolerance.y};
    }
    return solve() ? goodness() : 0;
  }

  /// From the stretch's kth point to the parabola.
  Point correction(int k) const { return normal_ * miss(samples_[k]); }

 private:
  struct Sample {
    double t, height, tolerance;  ///< t runs from -1 to 1.
  };

  double miss(const Sample& sample) const { return a_ + (b_ + c_ * sample.t) * sample.t - sample.height; }

  /// Least squares, in which surer points count for more.
  bool solve() {
    constexpr double surest = 0.3;  // Keeps the few points that pin a stair step from deciding alone.
    double s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, h0 = 0, h1 = 0, h2 = 0;
    for (const auto& [t, height, tolerance] : samples_) {
      const double w = 1 / (surest * surest + tolerance * tolerance), wt = w * t, wtt = wt * t;
      s0 += w, s1 += wt, s2 += wtt, s3 += wtt * t, s4 += wtt * t * t;
      h0 += w * height, h1 += wt * height, h2 += wtt * height;
    }
    const double tt = s2 - s1 * s1 / s0, tq = s3 - s1 * s2 / s0, qq = s4 - s2 * s2 / s0;
    const double th = h1 - s1 * h0 / s0, qh = h2 - s2 * h0 / s0, determinant = tt * qq - tq * tq;
    if (determinant < 1e-6 * s0 * s0) return false;
    b_ = (th * qq - qh * tq) / determinant;
    c_ = (qh * tt - th * tq) / determinant;
    a_ = (h0 - b_ * s1 - c_ * s2) / s0;
    return true;
  }

  /// Judged by the worst pair of neighbours: one point astray is noise, and two are a feature.
  float goodness() const {
    constexpr double slack = 0.08, slack_per_tolerance = 0.25;  // The fit has an error of its own.
    double worst = 0, before = 0, tolerances = 0;
    for (const Sample& sample : samples_) {
      const double excess = std::max(std::abs(miss(sample)) - sample.tolerance, 0.0);
      worst = std::max(worst, (before + excess) / 2);
      before = excess;
      tolerances += sample.tolerance;
    }
    return 1 - Smoothstep{0, slack + slack_per_tolerance * tolerances / static_cast<double>(samples_.size())}(worst);
  }

  std::vector<Sample> samples_;
  Point normal_{};
  double a_ = 0, b_ = 0, c_ = 0;
};

/// Moves `places` towards the arcs of one length that fit the trace, blended where they overlap. Says whether any did.
bool blend_arcs(const Trace& trace, int reach, std::vector<Point>& places) {
  constexpr double full_weight = 0.5;  // Less than one arc's, so that a straight edge holds up to its corner.
  constexpr int arcs_over_a_point = 3;
  const int count = trace.size(), span = std::min(2 * reach, count - 1);
  const int gaps = trace.closed ? count : count - 1, steps = (arcs_over_a_point * gaps + 2 * reach - 1) / (2 * reach);
  std::vector<Point> corrections(count, Point{0, 0});
  std::vector<double> weights(count);
  Arc arc;
  bool any = false;
  for (int step = 0; step < steps + (trace.closed ? 0 : 1); ++step) {
    const auto middle = static_cast<int>(std::int64_t{step} * gaps / steps);
    const int first = trace.closed ? middle - reach : std::clamp(middle - reach, 0, count - 1 - span);
    const float goodness = arc.fit(trace, first, first + span);
    any = any || goodness > 0;
    for (int k = 0; goodness > 0 && k <= span; ++k) {
      const double off_middle = (first + k - middle) / (reach + 1.0);
      const double weight = goodness * std::max(1 - off_middle * off_middle, 0.0);
      const int i = trace.index(first + k);
      corrections[i] = corrections[i] + arc.correction(k) * weight;
      weights[i] += weight;
    }
  }
  for (int i = 0; i < count; ++i) {
    const Point wanted = (trace.points[i].at - places[i]) * weights[i] + corrections[i];
    places[i] = places[i] + wanted * (1 / std::max(weights[i], full_weight));
  }
  return any;
}

/// For where no arc fits: half way to the middle of the two neighbours, as far as the tolerance allows.
Point eased(const Trace& trace, int i) {
  const TracePoint& point = trace[i];
  if (!trace.closed && (i == 0 || i == trace.size() - 1)) return point.at;
  const Point move = (trace[i - 1].at + trace[i + 1].at) * 0.25 - point.at * 0.5;
  return point.at + Point{std::clamp<double>(move.x, -point.tolerance.x, point.tolerance.x),
                          std::clamp<double>(move.y, -point.tolerance.y, point.tolerance.y)};
}

}  // namespace

void fit_arcs(Trace& trace) {
  constexpr float loose = 0.3f;  // A tolerance of most of a pixel.
  std::vector<Point> places(trace.size());
  for (int i = 0; i < trace.size(); ++i) places[i] = eased(trace, i);
  // An arc spans at most a third of a loop. On an open line, the last one spans it all.
  const int most = trace.closed ? trace.size() / 6 : trace.size() - 2;
  const bool is_stepped = std::ranges::count_if(trace.points, [](const TracePoint& point) {
                            return std::max(point.tolerance.x, point.tolerance.y) > loose;
                          }) > trace.size() / 4;
  for (int reach = shortest_reach; reach <= std::min(most, is_stepped ? longest_reach : longest_placed_reach);
       reach *= 2) {
    if (!blend_arcs(trace, reach, places)) break;
  }
  for (int i = 0; i < trace.size(); ++i) trace.points[i].at = places[i];
}

}  // namespace limn::kernels
