#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/image/patch.h"
#include "kernels/reading/geometry.h"

namespace limn::kernels {

/// Less coverage than one level of 8 bits is rounding, and no object.
inline constexpr float negligible_coverage = 0.004f;
/// From this much coverage on, a pixel's one sample of depth is taken to be the object's own.
inline constexpr float solid_coverage = 0.9f;

/// Which objects cover each pixel of a box, and how much of it. What no object covers has the ID 0, and the ID that
/// covers most of a pixel is its label. Rows are kept as runs of equal pixels, with a byte a pixel to find them by.
class Coverage {
 public:
  struct Share {
    std::uint32_t id;
    float amount;
  };
  using Shares = std::span<const Share>;
  using Labels = std::function<std::uint32_t(std::uint32_t)>;

  /// Every pixel is yet to be set.
  explicit Coverage(const Box& box = {});
  /// A mask as one object, whose ID is 1.
  Coverage(const View& mask, const Box& box);

  /// Gives pixels x0..x1-1 of row y these objects, whose IDs differ and are not 0. A row is set from left to right, and
  /// rows may be set at once.
  void set(int x0, int x1, int y, Shares objects);

  /// Pixels x0..x1-1 of a row, and one object's share of each.
  struct Run {
    int x0, x1;
    Share share;
  };
  /// Sets all of row y from runs in any order, which it sorts. Where they overlap, they share the pixels.
  void set_row(int y, std::vector<Run>& runs);

  const Box& box() const { return box_; }
  /// Whether any pixel holds several objects, as none of an index pass does.
  bool is_anti_aliased() const;

  /// These four clamp pixels to the box.
  std::uint32_t label(Pixel pixel) const { return span_at(clamped(pixel, box_)).label; }
  /// Empty if the label is all that the pixel holds.
  Shares mixture(Pixel pixel) const {
    pixel = clamped(pixel, box_);
    const Span& span = span_at(pixel);
    return span.count > 1 ? shares_of(span, pixel.y) : Shares();
  }
  [[gnu::always_inline]] float of(std::uint32_t id, Pixel pixel) const {
    pixel = clamped(pixel, box_);
    return share_of(id, span_at(pixel), pixel.y);
  }
  /// It is 0 beyond `Reach`.
  template <int Reach = Patch::reach>
  Patch patch_of(std::uint32_t id, Pixel pixel) const;

  /// Calls visit(from, to, objects) for each run of equal pixels among x0..x1-1 of row y. ID 0 is left out.
  void for_each_run(int x0, int x1, int y, auto&& visit) const {
    for (const Span* span = &span_at({x0, y}); x0 < x1; x0 = (span++)->end) {
      const Shares shares = shares_of(*span, y);
      visit(x0, std::min(span->end, x1), shares.first(shares.size() - (shares.back().id == 0 ? 1 : 0)));
    }
  }
  /// Calls visit(x), in order, where the label of pixel x of row y differs from that to its right or, if `down`, below.
  void for_each_border(int y, bool down, auto&& visit) const {
    const std::vector<Span>& row = rows_[y - box_.y0].spans;
    if (!down) {
      for (std::size_t i = 1; i < row.size(); ++i) {
        if (row[i - 1].label != row[i].label) visit(row[i - 1].end - 1);
      }
      return;
    }
    const Span *upper = row.data(), *lower = rows_[box_.clamp_y(y + 1) - box_.y0].spans.data();
    for (int x = box_.x0; x < box_.x1;) {
      const int end = std::min(upper->end, lower->end);
      for (; x < end && upper->label != lower->label; ++x) visit(x);
      x = end;
      upper += upper->end == end ? 1 : 0;
      lower += lower->end == end ? 1 : 0;
    }
  }
  /// One object's coverage of pixels x0..x1-1 of row y, which is 0 outside the box.
  void copy_row(std::uint32_t id, int x0, int x1, int y, float* out) const;
  /// The summed coverage, over `region`, of the objects for which wanted(id).
  Plane matte(const Box& region, const std::function<bool(std::uint32_t)>& wanted) const;
  /// Over `region`, with each ID replaced by label_of(id). Objects that get one ID add up, and 0 takes one away.
  Coverage relabelled(const Box& region, const Labels& label_of) const;

 private:
  /// Equal pixels, up to `end`. Few hold over two objects, so the first two shares are at hand.
  struct Span {
    int end;
    std::uint32_t label;
    std::array<Share, 2> first_two;
    std::uint32_t count, place;  ///< Of its shares. If they are more than two, all are among the row's.
  };
  struct Row {
    std::vector<Span> spans;
    std::vector<Share> shares;
    bool is_mixed = false;
  };
  static constexpr int block_bits = 8;  // A block of pixels has no more spans than a byte can count.

  [[gnu::always_inline]] const Span& span_at(Pixel pixel) const {
    const std::size_t x = pixel.x - box_.x0, y = pixel.y - box_.y0;
    const auto in_block = std::to_integer<std::uint32_t>(offsets_[y * box_.width() + x]);
    return rows_[y].spans[first_in_block_[y * blocks_ + (x >> block_bits)] + in_block];
  }
  Shares shares_of(const Span& span, int y) const {
    return {span.count > 2 ? &rows_[y - box_.y0].shares[span.place] : span.first_two.data(), span.count};
  }
  [[gnu::always_inline]] float share_of(std::uint32_t id, const Span& span, int y) const {
    const auto if_wanted = [id](const Share& share) {  // A branch here would be mispredicted.
      return std::bit_cast<float>(std::bit_cast<std::int32_t>(share.amount) &
                                  -static_cast<std::int32_t>(share.id == id));
    };
    float amount = if_wanted(span.first_two[0]) + if_wanted(span.first_two[1]);
    for (std::uint32_t i = 2; i < span.count; ++i) amount += if_wanted(rows_[y - box_.y0].shares[span.place + i]);
    return amount;
  }

  Box box_;
  std::vector<Row> rows_;
  std::size_t blocks_;                         ///< In a row.
  std::vector<std::uint32_t> first_in_block_;  ///< The span that each block of pixels starts in.
  Block offsets_;                              ///< How many spans after that each pixel's is.
};

/// Adds the amount to that object's share, or gives it one.
void add_share(std::vector<Coverage::Share>& shares, Coverage::Share share);

}  // namespace limn::kernels
