#pragma once

#include <memory>
#include <vector>

#include "kernels/reading/anchor.h"

/// A band of any width on the outside of a contour. Lengths and directions are those on screen, in pixel heights, and
/// `aspect` is a pixel's width over its height.
namespace limn::kernels {

/// A sharp corner of a contour, with the normals of its two sides, which point outwards.
struct Mitre {
  Point apex, first, second;
  float length;  ///< How many times a band's reach its tip lies from the apex.
};

struct ContourPoint {
  Point at;
  float normal_x, normal_y;              ///< Inwards, and of unit length.
  int pixel_x, pixel_y;                  ///< A pixel beside it.
  float reach;                           ///< How far out the band goes from here.
  float softness = 0;                    ///< The sigma of a blur across the band.
  std::shared_ptr<const Mitre> mitre{};  ///< Of the corner that the point is at, if that is to be sharp.
  /// The rest is for the caller.
  Anchor anchor{};
  float opacity = 1;
  bool is_on_seam = false;

  float farthest() const { return mitre ? reach * mitre->length + 2 : reach; }
};

struct BandPixel {
  int x;
  int point;       ///< The index of the nearest.
  float amount;    ///< The share of the pixel that is within reach, and that the shape does not cover. Above 0.
  float coverage;  ///< The shape's.
};

/// The pixels within reach of a contour, whose points are in order of pixel_y. It refers to them and to the
/// shapes.
class ContourBand {
 public:
  /// The contour is that of the object `id`. Without shapes, the band lies on the side that the normals point away
  /// from.
  ContourBand(std::span<const ContourPoint> points, const Coverage* shapes, std::uint32_t id, const Box& limits,
              double aspect);

  /// The pixels that it can touch.
  const Box& bounds() const { return bounds_; }

  /// Some of those pixels, and the numbers of the points that reach them.
  struct Piece {
    Box box;
    std::vector<int> points{};
  };
  /// Of rows y0..y1-1, from the left. The empty middle of a large shape lies between two.
  std::vector<Piece> pieces(int y0, int y1) const;
  /// Calls body(y, pixels) for the rows of a region of the piece, on this thread.
  void for_each_row(const Piece& piece, const Box& region,
                    const std::function<void(int, std::span<const BandPixel>)>& body) const;

 private:
  Box reach_of(const Box& pixels) const;

  std::span<const ContourPoint> points_;
  const Coverage* shapes_;
  std::uint32_t id_;
  Box limits_, bounds_;
  float aspect_, farthest_ = 0;
  int across_, down_;  ///< How many pixels it may reach from a point's own.
};

/// Unites those that have columns in common, and leaves out the empty. The result runs from the left.
std::vector<Box> side_by_side(std::vector<Box> boxes);

}  // namespace limn::kernels
