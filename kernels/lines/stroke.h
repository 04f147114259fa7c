#pragma once

#include <initializer_list>
#include <string_view>

#include "kernels/reading/crossings.h"
#include "kernels/surface/surface.h"

namespace limn::kernels {

enum class LineKind : std::uint8_t { objects, depth, creases, folds, materials, silhouette, albedo };

/// In the order of LineKind.
inline constexpr std::array<std::string_view, 7> line_kind_names{"objects",   "depth",      "creases", "folds",
                                                                 "materials", "silhouette", "albedo"};

/// A set of kinds.
class LineKinds {
 public:
  constexpr LineKinds() = default;
  constexpr LineKinds(std::initializer_list<LineKind> kinds) {
    for (const LineKind kind : kinds) add(kind);
  }

  constexpr bool has(LineKind kind) const { return (bits_ & bit(kind)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr void add(LineKind kind) { bits_ |= bit(kind); }
  constexpr void add(LineKinds kinds) { bits_ |= kinds.bits_; }
  constexpr void remove(LineKind kind) { bits_ &= static_cast<std::uint8_t>(~bit(kind)); }
  bool operator==(const LineKinds&) const = default;

 private:
  static constexpr std::uint8_t bit(LineKind kind) { return static_cast<std::uint8_t>(1U << static_cast<int>(kind)); }

  std::uint8_t bits_ = 0;
};

/// Evidence is a multiple of the threshold. Detectors follow a line down to the first, and report at most the second.
inline constexpr float weakest_evidence = 0.5f, ample_evidence = 2;
/// Below this strength a line is not worth its points.
inline constexpr float least_strength = 0.03f;
/// Two lines run the same way if the cosine between them is this much.
inline constexpr double parallel_cosine = 0.7;
/// Of a point that may be anywhere in its pixel.
inline constexpr Tolerance unplaced{0.5f, 0.5f};

struct StrokePoint {
  Point at{};
  Tolerance tolerance{};
  float evidence = 1;  ///< What the detector measured, as a multiple of its threshold.
  /// From 0 to 1: how sure the line is here. Each stage that doubts it lowers this (docs/lines.md lists them), and the
  /// line thins away with it, so that nothing pops between frames.
  float strength = 1;
  /// From the frame's reading: the sigma of the picture's blur here, and how much of the surface reaches the eye.
  float softness = 0, visibility = 1;
  /// Of the surface in front. Without a depth pass, the background's.
  float depth = background_depth;
  /// How far that surface stands in front of the other, in least steps, from 0 where the two touch to 2. It is negative
  /// only while order_sides has yet to turn the point round.
  float lead = 0;
  /// Above 0 where the stroke is the centre line of a wire: an object too thin to have two sides. The line's width adds
  /// to it.
  float half_thickness = 0;
  /// The widest that the line can be without crowding the picture, in pixels, once limit_widths has been called.
  float max_width = INFINITY;
  /// A pixel of the frame on each side of the line. Until order_sides has put the nearer in front, that is the side
  /// which across() turns the line's direction to. A wire passes through its front pixel.
  Pixel front{}, behind{};
  /// On a border between objects, or on a wire, their IDs. Else both are 0.
  std::uint32_t front_id = 0, behind_id = 0;
  /// Whether nothing tells which side is in front.
  bool is_level = false;
  /// The other kinds, among those asked for, that find a line here too.
  LineKinds also{};

  std::uint32_t wire() const { return half_thickness > 0 ? front_id : 0; }
  void swap_sides() {
    if (half_thickness > 0) return;
    std::swap(front, behind);
    std::swap(front_id, behind_id);
  }
};

/// One line, from its detector to the pen, as a polyline of at least two points that lie about a pixel apart.
struct Stroke {
  std::vector<StrokePoint> points{};
  bool closed = false;  ///< Then the last point leads back to the first, which is not repeated, and no end is free.
  LineKind kind = LineKind::objects;
  /// An end is free if it stops in the open, and not at another line or at the edge of the frame.
  bool first_is_free = false, last_is_free = false;
  int scale = 1;  ///< The size of its detector's pixels, in the frame's.

  /// Borders between shapes are exact. The other kinds are measured against a threshold.
  bool is_border() const {
    return kind == LineKind::objects || kind == LineKind::materials || kind == LineKind::silhouette;
  }
  int size() const { return static_cast<int>(points.size()); }
  /// Wraps around a loop, and stops at an end.
  [[gnu::always_inline]] int index(int i) const {
    if (i >= 0 && i < size()) return i;
    return closed ? (i % size() + size()) % size() : std::clamp(i, 0, size() - 1);
  }
  [[gnu::always_inline]] const StrokePoint& operator[](int i) const { return points[index(i)]; }
  /// Of the chord from `reach` points before point i to as many after it.
  [[gnu::always_inline]] Point direction(int i, int reach = 2) const {
    if (closed) reach = std::min(reach, std::max(1, size() / 4));
    return unit((*this)[i + reach].at - (*this)[i - reach].at);
  }
  /// At right angles to that on screen, from the front side to the other. `aspect` is a pixel's width over its height.
  Point outward(int i, int reach = 2, double aspect = 1) const;
  /// The length of line that point i stands for.
  double spacing(int i) const { return length((*this)[i + 1].at - (*this)[i - 1].at) / 2; }
  double extent() const;
  bool shows() const {
    return std::ranges::any_of(points, [](const StrokePoint& point) { return point.strength > least_strength; });
  }
  /// As average_along does. Rounding may not take a value below `least`.
  void average(float StrokePoint::*member, int reach, float least = 0);
};
using Strokes = std::vector<Stroke>;

/// Replaces the value of each point of a line by the sum of those within `reach` points.
void sum_along(std::span<float> values, int reach, bool closed);
/// The same, by an average of those around it, whose weights fall to nothing twice `reach` points away.
void average_along(std::span<float> values, int reach, bool closed);

/// Calls body(stroke) or body(stroke, its number), on all cores.
void for_each_stroke(std::span<Stroke> strokes, auto&& body) {
  for_each_index(static_cast<int>(strokes.size()), 4, [&](int i) {
    if constexpr (requires { body(strokes[i]); }) {
      body(strokes[i]);
    } else {
      body(strokes[i], i);
    }
  });
}

/// A longer stroke is shared among the cores, as a frame may have no other.
inline constexpr int points_worth_a_task = 256;
/// Calls body(i) for each point, on all cores.
void for_each_point(const Stroke& stroke, auto&& body) { for_each_index(stroke.size(), points_worth_a_task, body); }

}  // namespace limn::kernels
