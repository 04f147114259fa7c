// Coats are summed a strip of rows at a time, as colour times amount and as amount alone. Dividing the one by the other
// gives the colour back, so the sum is a coat like any other.
#include "core/scene/coat_sum.h"

namespace limn {
namespace {

/// Its five planes then fit in the cache for a frame of everyday width.
constexpr int rows_in_a_strip = 16;

class StripSum final : public Brush {
 public:
  explicit StripSum(const Box& box) : box_(box) {
    for (Plane& plane : planes_) plane = Plane({box.x0, 0, box.x1, rows_in_a_strip});
  }

  /// Sums the coats' rows y0..y1-1, and lays them with `brush`.
  void draw(const std::vector<Coat>& coats, int y0, int y1, float most, Brush& brush) {
    top_ = y0;
    for (const Coat& coat : coats) {
      coat_ = &coat;
      part_ = intersect(coat.box, {box_.x0, y0, box_.x1, y1});
      if (!part_.empty()) coat.draw(part_.y0, part_.y1, *this);
    }
    for (int y = y0; y < y1; ++y) hand_over(y, most, brush);
  }

  float* draft(int c, int /*y*/) override {
    if (drafts_.box().width() < coat_->box.width()) drafts_ = Plane::scratch(coat_->box.width(), 4);
    return drafts_.row(c);
  }

  void lay(int y, const float* amount, const Rows& color) override {
    Row& row = rows_[y - top_];
    if (!std::exchange(row.is_laid, true)) {
      for (Plane& plane : planes_) std::fill_n(plane.row(y - top_), box_.width(), 0.0f);
    }
    const auto clipped = [&](const float* values) {
      return values != nullptr ? values + (part_.x0 - coat_->box.x0) : nullptr;
    };
    const kernels::ColorRow top{{clipped(color[0]), clipped(color[1]), clipped(color[2]), clipped(color[3])},
                                coat_->gains};
    kernels::accumulate({at(0, part_.x0, y), at(1, part_.x0, y), at(2, part_.x0, y), at(3, part_.x0, y)},
                        at(amounts, part_.x0, y), top, clipped(amount), coat_->opacity, coat_->stacked, part_.width());
    if (!coat_->stacked) return;
    for (Mend& under : row.mends) {
      if (!part_.contains(under.x, y)) continue;
      const float shows = 1 - coat_->opacity * (amount != nullptr ? amount[under.x - coat_->box.x0] : 1);
      for (float& shift : under.shift) shift *= shows;
    }
  }

  void mend(const Mend& mend) override {
    if (!part_.contains(mend.x, mend.y)) return;
    for (float& shift : rows_[mend.y - top_].mends.emplace_back(mend).shift) shift *= coat_->opacity;
  }

 private:
  struct Row {
    bool is_laid = false;  ///< Until it is, the planes' row is stale.
    std::vector<Mend> mends;
  };

  static constexpr int amounts = 4;

  float* at(int plane, int x, int y) { return planes_[plane].at(x, y - top_); }

  void hand_over(int y, float most, Brush& brush) {
    Row& row = rows_[y - top_];
    if (std::exchange(row.is_laid, false)) {
      const kernels::RgbaRow color{at(0, box_.x0, y), at(1, box_.x0, y), at(2, box_.x0, y), at(3, box_.x0, y)};
      kernels::average(color, at(amounts, box_.x0, y), most, box_.width());
      brush.lay(y, at(amounts, box_.x0, y), {color[0], color[1], color[2], color[3]});
    }
    for (const Mend& mend : row.mends) brush.mend(mend);
    row.mends.clear();
  }

  Box box_, part_;  ///< The sum's, and what is being drawn of the current coat.
  int top_ = 0;
  const Coat* coat_ = nullptr;
  std::array<Plane, 5> planes_;
  std::array<Row, rows_in_a_strip> rows_;
  Plane drafts_;
};

}  // namespace

Coat sum_of(const std::vector<Coat>& coats, const Box& limits, float most) {
  Box box;
  for (const Coat& coat : coats) box = unite(box, intersect(coat.box, limits));
  const auto draw = [&coats, box, most](int y0, int y1, Brush& brush) {
    StripSum sum(box);
    for (int y = y0; y < y1; y += rows_in_a_strip) sum.draw(coats, y, std::min(y + rows_in_a_strip, y1), most, brush);
  };
  return {box, draw};
}

}  // namespace limn
