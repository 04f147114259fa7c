// Local regression at several scales. Overlapping spans of the line are each fitted with a parabola by least
// squares. A fit counts only as far as it passes within the points' tolerances, so none holds across a corner. The
// points move onto the blend of the fits that count; the spans then double in length, until none fits.
#include "kernels/lines/arc_fitting.h"

#include "kernels/image/float4.h"

namespace limn::kernels {
namespace {

/// Points on each side of the middle of the shortest and the longest span that is fitted. The longest covers the
/// stair steps of a line one degree off an axis.
constexpr int shortest_reach = 3, longest_reach = 96;
/// For points that are already placed within their pixels, and have only noise to lose.
constexpr int longest_placed_reach = 12;

/// Four spans of points, one in each lane, seen from their chords, and the parabolas that fit them best.
class Arcs {
 public:
  /// Each span is `gaps` long, and has x, y and their tolerances for each point. Returns from 0 to 1 how well they fit.
  Float4 fit(const std::array<const Float4*, 4>& spans, int gaps) {
    const auto across_spans = [&](int k) {
      const Float4 a = spans[0][k], b = spans[1][k], c = spans[2][k], d = spans[3][k];
      const auto pair = [](Float4 u, Float4 v, bool high) {
        return high ? __builtin_shufflevector(u, v, 2, 6, 3, 7) : __builtin_shufflevector(u, v, 0, 4, 1, 5);
      };
      const Float4 low_ac = pair(a, c, false), low_bd = pair(b, d, false), high_ac = pair(a, c, true),
                   high_bd = pair(b, d, true);
      return std::array{pair(low_ac, low_bd, false), pair(low_ac, low_bd, true), pair(high_ac, high_bd, false),
                        pair(high_ac, high_bd, true)};
    };
    const std::array first = across_spans(0), last = across_spans(gaps);
    const Float4 dx = last[0] - first[0], dy = last[1] - first[1], squared = dx * dx + dy * dy;
    Float4 per_span = greater(squared, all_lanes(1));
    for (int lane = 0; lane < 4; ++lane) per_span[lane] = 1 / std::sqrt(per_span[lane]);
    normal_x_ = -dy * per_span, normal_y_ = dx * per_span;
    count_ = gaps + 1;
    for (int k = 0; k < count_; ++k) {
      const auto [x, y, tolerance_x, tolerance_y] = across_spans(k);
      const Float4 u = x - first[0], v = y - first[1];
      samples_[k] = {(u * normal_y_ - v * normal_x_) * (2 * per_span) - 1, u * normal_x_ + v * normal_y_,
                     magnitude(normal_x_) * tolerance_x + magnitude(normal_y_) * tolerance_y};
    }
    const Int4 is_solved = solve() & (squared >= 1);
    const Float4 fits = goodness();
    return is_solved ? fits : Float4{};
  }

  /// From a span's kth point to its parabola, with a weight of 1 in the third lane.
  Float4 correction(int lane, int k) const {
    return Float4{normal_x_[lane], normal_y_[lane], 0, 0} * samples_[k].height[lane] + Float4{0, 0, 1, 0};
  }

 private:
  struct Sample {
    Float4 t;       ///< From -1 to 1.
    Float4 height;  ///< Above the chord or, once it is solved, below the parabola.
    Float4 tolerance;
  };

  /// Least squares, in which surer points count for more.
  Int4 solve() {
    constexpr float surest = 0.3f;  // Keeps the few points that pin a stair step from deciding alone.
    Float4 s0{}, s1{}, s2{}, s3{}, s4{}, h0{}, h1{}, h2{};
    for (const auto& [t, height, tolerance] : std::span(samples_).first(count_)) {
      const Float4 w = 1 / (surest * surest + tolerance * tolerance), wt = w * t, wtt = wt * t;
      s0 += w, s1 += wt, s2 += wtt, s3 += wtt * t, s4 += wtt * t * t;
      h0 += w * height, h1 += wt * height, h2 += wtt * height;
    }
    const Float4 tt = s2 - s1 * s1 / s0, tq = s3 - s1 * s2 / s0, qq = s4 - s2 * s2 / s0;
    const Float4 th = h1 - s1 * h0 / s0, qh = h2 - s2 * h0 / s0, determinant = tt * qq - tq * tq;
    const Float4 least = 1e-6f * s0 * s0, inverse = 1 / greater(determinant, least);
    const Float4 b = (th * qq - qh * tq) * inverse, c = (qh * tt - th * tq) * inverse, a = (h0 - b * s1 - c * s2) / s0;
    for (auto& [t, height, tolerance] : std::span(samples_).first(count_)) height = a + (b + c * t) * t - height;
    return determinant >= least;
  }

  /// Judged by the worst pair of neighbours: one point astray is noise, and two are a feature.
  Float4 goodness() const {
    constexpr float slack = 0.08f, slack_per_tolerance = 0.25f;  // The fit has an error of its own.
    Float4 worst{}, before{}, tolerances{};
    for (const Sample& sample : std::span(samples_).first(count_)) {
      const Float4 excess = greater(magnitude(sample.height) - sample.tolerance, Float4{});
      worst = greater(worst, (before + excess) / 2);
      before = excess;
      tolerances += sample.tolerance;
    }
    const Float4 t =
        lesser(worst / (slack + slack_per_tolerance * tolerances / static_cast<float>(count_)), all_lanes(1));
    return 1 - t * t * (3 - 2 * t);
  }

  std::array<Sample, 2 * longest_reach + 1> samples_;
  int count_ = 0;
  Float4 normal_x_{}, normal_y_{};
};

/// A stroke's points from the first of them, so that floats hold them finely. A loop has `margin` more at each end.
struct Polyline {
  std::vector<Float4> points;
  int count, margin;
  bool closed;

  Polyline(const Stroke& stroke, int reach)
      : count(stroke.size()), margin(stroke.closed ? reach : 0), closed(stroke.closed) {
    points.reserve(count + 2 * margin);
    for (int i = -margin; i < count + margin; ++i) {
      const Point at = stroke[i].at - stroke[0].at;
      points.push_back(
          Float4{static_cast<float>(at.x), static_cast<float>(at.y), stroke[i].tolerance.x, stroke[i].tolerance.y});
    }
  }
};

/// Sums, for each point, the corrections of the arcs of one length that pass it. Says whether any arc fits.
bool sum_arcs(const Polyline& line, int reach, std::vector<Float4>& sums) {
  constexpr int arcs_over_a_point = 3;
  const int span = std::min(2 * reach, line.count - 1), gaps = line.closed ? line.count : line.count - 1;
  const int steps = (arcs_over_a_point * gaps + 2 * reach - 1) / (2 * reach), arc_count = steps + (line.closed ? 0 : 1);
  const float per_reach = 1 / static_cast<float>(reach + 1);
  sums.assign(line.points.size(), Float4{});
  Arcs arcs;
  bool any = false;
  for (int step = 0; step < arc_count; step += 4) {
    std::array<int, 4> middles{}, firsts{};
    std::array<const Float4*, 4> spans{};
    for (int lane = 0; lane < 4; ++lane) {
      middles[lane] = line.margin + static_cast<int>(std::int64_t{std::min(step + lane, arc_count - 1)} * gaps / steps);
      firsts[lane] = line.closed ? middles[lane] - reach : std::clamp(middles[lane] - reach, 0, line.count - 1 - span);
      spans[lane] = &line.points[firsts[lane]];
    }
    const Float4 goodness = arcs.fit(spans, span);
    for (int lane = 0; lane < std::min(arc_count - step, 4); ++lane) {
      if (!(goodness[lane] > 0)) continue;
      any = true;
      for (int k = 0; k <= std::min(span, middles[lane] + reach - firsts[lane]); ++k) {
        const float off_middle = static_cast<float>(firsts[lane] + k - middles[lane]) * per_reach;
        sums[firsts[lane] + k] +=
            arcs.correction(lane, k) * (goodness[lane] * std::max(1 - off_middle * off_middle, 0.0f));
      }
    }
  }
  for (int i = 0; i < line.margin; ++i) {
    sums[line.count + i] += sums[i];
    sums[line.margin + i] += sums[line.margin + line.count + i];
  }
  return any;
}

/// For where no arc fits: the move half way to the middle of the two neighbours, as far as the tolerance allows.
Float4 easing(const Stroke& stroke, int i) {
  const StrokePoint& point = stroke[i];
  if (!stroke.closed && (i == 0 || i == stroke.size() - 1)) return Float4{};
  const Point move = (stroke[i - 1].at + stroke[i + 1].at) * 0.25 - point.at * 0.5;
  return Float4{std::clamp(static_cast<float>(move.x), -point.tolerance.x, point.tolerance.x),
                std::clamp(static_cast<float>(move.y), -point.tolerance.y, point.tolerance.y)};
}

}  // namespace

void fit_arcs(Stroke& stroke) {
  constexpr float loose = 0.3f;        // A tolerance of most of a pixel.
  constexpr float full_weight = 0.5f;  // Less than one arc's, so that a straight edge holds up to its corner.
  std::vector<Float4> moves(stroke.size()), sums;
  for (int i = 0; i < stroke.size(); ++i) moves[i] = easing(stroke, i);
  // An arc spans at most a third of a loop. On an open line, the last one spans it all.
  const int most = stroke.closed ? stroke.size() / 6 : stroke.size() - 2;
  const bool is_stepped = std::ranges::count_if(stroke.points, [](const StrokePoint& point) {
                            return std::max(point.tolerance.x, point.tolerance.y) > loose;
                          }) > stroke.size() / 4;
  const int longest = std::min(most, is_stepped ? longest_reach : longest_placed_reach);
  const Polyline line(stroke, std::max(longest, 0));
  for (int reach = shortest_reach; reach <= longest && sum_arcs(line, reach, sums); reach *= 2) {
    for (int i = 0; i < stroke.size(); ++i) {
      const Float4 sum = sums[line.margin + i];
      moves[i] += (sum - moves[i] * sum[2]) / std::max(sum[2], full_weight);
    }
  }
  for (int i = 0; i < stroke.size(); ++i) stroke.points[i].at = stroke.points[i].at + Point{moves[i][0], moves[i][1]};
}

}  // namespace limn::kernels
