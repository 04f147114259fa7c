#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "kernels/reading/geometry.h"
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

struct StrokePoint {
  Point at{};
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
  /// A pixel of the frame on each side of the line. Without a depth pass, an object is in front of no object, and
  /// otherwise the choice is only consistent along the stroke. A wire passes through its front pixel.
  Pixel front, behind;
  /// On a border between objects, or on a wire, their IDs. Else both are 0.
  std::uint32_t front_id = 0, behind_id = 0;
  /// Whether nothing tells which side is in front.
  bool is_level = false;
  /// The other kinds, among those asked for, that find a line here too.
  LineKinds also;

  std::uint32_t wire() const { return half_thickness > 0 ? front_id : 0; }
  void swap_sides() {
    if (half_thickness > 0) return;
    std::swap(front, behind);
    std::swap(front_id, behind_id);
  }
};

/// One line, as a polyline of at least two points that lie about a pixel apart.
struct Stroke {
  LineKind kind = LineKind::objects;
  std::vector<StrokePoint> points;
  /// Then the last point leads back to the first, which is not repeated, and no end is free.
  bool closed = false;
  /// An end is free if it stops in the open, and not at another line or at the edge of the frame.
  bool first_is_free = false, last_is_free = false;
};

}  // namespace limn::kernels
