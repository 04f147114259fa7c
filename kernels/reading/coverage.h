#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/reading/geometry.h"

namespace limn::kernels {

/// Less coverage than one level of 8 bits is rounding, and no object.
inline constexpr float negligible_coverage = 0.004f;
/// From this much coverage on, a pixel's one sample of depth is taken to be the object's own.
inline constexpr float solid_coverage = 0.9f;

/// Which objects cover each pixel of a box, and how much of it. What no object covers has the ID 0.
class Coverage {
 public:
  struct Share {
    std::uint32_t id;
    float amount;
  };
  using Shares = std::span<const Share>;

  /// Every pixel is yet to be set.
  explicit Coverage(const Box& box = {}) : labels_(box), places_(box), shares_(box.empty() ? 0 : box.height()) {}
  /// A mask as one object, whose ID is 1.
  Coverage(const View& mask, const Box& box);

  /// Gives pixels x0..x1-1 of row y these objects, whose IDs differ and are not 0. Rows may be set at once.
  void set(int x0, int x1, int y, Shares objects);

  /// Pixels x0..x1-1 of a row, and one object's share of each.
  struct Run {
    int x0, x1;
    Share share;
  };
  /// Sets all of row y from runs in any order, which it sorts. Where they overlap, they share the pixels.
  void set_row(int y, std::vector<Run>& runs);

  const Box& box() const { return labels_.box(); }
  /// Whether any pixel holds several objects, as none of an index pass does.
  bool is_anti_aliased() const;
  /// The bits of the ID that covers most of each pixel, which is called its label.
  const Plane& labels() const { return labels_; }

  /// These three clamp the pixel to the box.
  std::uint32_t label(Pixel pixel) const { return bits(labels_, clamped(pixel, box())); }
  /// Empty if the label is all that the pixel holds.
  Shares mixture(Pixel pixel) const {
    pixel = clamped(pixel, box());
    const std::uint32_t place = bits(places_, pixel);
    return {shares_[pixel.y - box().y0].data() + (place >> count_bits), place & most_shares};
  }
  float of(std::uint32_t id, Pixel pixel) const {
    const Shares shares = mixture(pixel);
    for (const Share& share : shares) {
      if (share.id == id) return share.amount;
    }
    return shares.empty() && label(pixel) == id ? 1 : 0;
  }

  /// Calls visit(from, to, objects) for each run of equal pixels among x0..x1-1 of row y. ID 0 is left out.
  void for_each_run(int x0, int x1, int y, const std::function<void(int, int, Shares)>& visit) const;
  /// One object's coverage of pixels x0..x1-1 of row y, which is 0 outside the box.
  void copy_row(std::uint32_t id, int x0, int x1, int y, float* out) const;
  /// The summed coverage, over `region`, of the objects for which wanted(id).
  Plane matte(const Box& region, const std::function<bool(std::uint32_t)>& wanted) const;
  /// Over `region`, with each ID replaced by label_of(id). Objects that get one ID add up, and 0 takes one away.
  Coverage relabelled(const Box& region, const std::function<std::uint32_t(std::uint32_t)>& label_of) const;

 private:
  static constexpr std::uint32_t count_bits = 5, most_shares = (1U << count_bits) - 1;

  static std::uint32_t bits(const Plane& plane, Pixel at) {
    return std::bit_cast<std::uint32_t>(*plane.at(at.x, at.y));
  }

  Plane labels_;
  Plane places_;  ///< The bits of where a pixel's mixture starts in its row's shares, and then of its length.
  std::vector<std::vector<Share>> shares_;
};

/// Adds the amount to that object's share, or gives it one.
void add_share(std::vector<Coverage::Share>& shares, Coverage::Share share);

}  // namespace limn::kernels
