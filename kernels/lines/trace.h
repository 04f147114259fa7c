#pragma once

#include "kernels/image/parallel.h"
#include "kernels/lines/stroke.h"
#include "kernels/reading/crossings.h"

/// A trace is a line on its way from a detector to a Stroke.
namespace limn::kernels {

/// Evidence is a multiple of the threshold. Detectors follow a line down to the first, and report at most the second.
inline constexpr float weakest_evidence = 0.5f, ample_evidence = 2;

/// Below this strength a line is not worth its points.
inline constexpr float least_strength = 0.03f;

/// Two lines run the same way if the cosine between them is this much.
inline constexpr double parallel_cosine = 0.7;

/// Of a point that may be anywhere in its pixel.
inline constexpr Tolerance unplaced{0.5f, 0.5f};

/// `front` is on the side that across() turns the line's direction to, until the sides are compared.
struct TracePoint : StrokePoint {
  Tolerance tolerance;
  float evidence = 1;  ///< What the detector measured, as a multiple of its threshold.
};

struct Trace {
  std::vector<TracePoint> points;
  bool closed = false;

  int size() const { return static_cast<int>(points.size()); }
  /// Wraps around a loop, and stops at an end.
  [[gnu::always_inline]] int index(int i) const {
    if (i >= 0 && i < size()) return i;
    return closed ? (i % size() + size()) % size() : std::clamp(i, 0, size() - 1);
  }
  [[gnu::always_inline]] const TracePoint& operator[](int i) const { return points[index(i)]; }
  /// Of the chord from `reach` points before point i to as many after it.
  [[gnu::always_inline]] Point direction(int i, int reach = 2) const {
    if (closed) reach = std::min(reach, std::max(1, size() / 4));
    return unit((*this)[i + reach].at - (*this)[i - reach].at);
  }
  /// The length of line that point i stands for.
  double spacing(int i) const { return length((*this)[i + 1].at - (*this)[i - 1].at) / 2; }
  double extent() const;
  bool shows() const {
    return std::ranges::any_of(points, [](const TracePoint& point) { return point.strength > least_strength; });
  }

  /// As average_along does. Rounding may not take a value below `least`.
  void average(float TracePoint::*member, int reach, float least = 0);
};
using Traces = std::vector<Trace>;

/// Replaces the value of each point of a line by the sum of those within `reach` points.
void sum_along(std::span<float> values, int reach, bool closed);
/// The same, by an average of those around it, whose weights fall to nothing twice `reach` points away.
void average_along(std::span<float> values, int reach, bool closed);

/// On all cores.
void for_each_trace(Traces& traces, const std::function<void(Trace&)>& body);

/// A longer trace is shared among the cores, as a frame may have no other.
inline constexpr int points_worth_a_task = 256;

/// Calls body(i) for each point, on all cores.
void for_each_point(const Trace& trace, auto&& body) { for_each_index(trace.size(), points_worth_a_task, body); }

}  // namespace limn::kernels
