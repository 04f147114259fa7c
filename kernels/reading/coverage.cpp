#include "kernels/reading/coverage.h"

#include "kernels/image/float4.h"
#include "kernels/image/parallel.h"
#include "kernels/image/sample.h"
#include "kernels/image/search.h"

namespace limn::kernels {

Coverage::Coverage(const Box& box)
    : box_(box.empty() ? Box() : box),
      rows_(box_.height()),
      blocks_((box_.width() >> block_bits) + 1),
      first_in_block_(blocks_ * box_.height()),
      offsets_(allocate(box_.area())) {}

Coverage::Coverage(const View& mask, const Box& box) : Coverage(box) {
  for_each_strip(box, [&](int y0, int y1) {
    Plane scratch = Plane::scratch(box.width());
    for (int y = y0; y < y1; ++y) {
      const float* row = read_row(mask, box.x0, box.x1, y, scratch.row(0));
      kernels::for_each_run({&row, 1}, box.width(), [&](int start, int end) {
        set(box.x0 + start, box.x0 + end, y, std::array{Share{1, std::min(row[start], 1.0f)}});
      });
    }
  });
}

void Coverage::set(int x0, int x1, int y, Shares objects) {
  constexpr float rounding = 1e-5f;  // Of two shares that are equal but for this, the first is the label.
  Row& row = rows_[y - box_.y0];
  std::vector<Span>& spans = row.spans;
  assert(x0 == (spans.empty() ? box_.x0 : spans.back().end) && x1 > x0);
  spans.reserve(8);  // Else a plain row spends most of its time growing.
  Span span{x1, 0, {}, 0, static_cast<std::uint32_t>(row.shares.size())};
  float most = 0, rest = 1;
  const auto add = [&](const Share& share) {
    if (!(share.amount > negligible_coverage)) return;
    if (span.count < 2) span.first_two[span.count] = share;
    if (span.count == 2) row.shares.insert(row.shares.end(), span.first_two.begin(), span.first_two.end());
    if (span.count++ >= 2) row.shares.push_back(share);
    rest -= share.amount;
    if (share.amount > most + rounding) most = share.amount, span.label = share.id;
  };
  for (const Share& share : objects) add(share);
  add({0, rest});
  row.is_mixed |= span.count > 1;
  if (span.count < 2) span.first_two[0].amount = 1, span.count = 1;
  if (span.count == 1 && !spans.empty() && spans.back().count == 1 && spans.back().label == span.label) {
    spans.back().end = x1;
  } else {
    spans.push_back(span);
  }
  const std::size_t line = y - box_.y0, index = spans.size() - 1;
  for (int x = x0 - box_.x0, end = 0; x < x1 - box_.x0; x = end) {
    const int block = x >> block_bits;
    std::uint32_t& first = first_in_block_[line * blocks_ + block];
    if (x == block << block_bits) first = static_cast<std::uint32_t>(index);
    end = std::min(x1 - box_.x0, (block + 1) << block_bits);
    std::fill_n(&offsets_[line * box_.width() + x], end - x, static_cast<std::byte>(index - first));
  }
}

void Coverage::set_row(int y, std::vector<Run>& runs) {
  std::ranges::stable_sort(runs, {}, &Run::x0);
  std::vector<Run> open;
  std::vector<Share> shares;
  auto next = runs.begin();
  for (int x = box().x0, end = 0; x < box().x1; x = end) {
    for (; next != runs.end() && next->x0 <= x; ++next) open.push_back(*next);
    std::erase_if(open, [x](const Run& run) { return run.x1 <= x; });
    end = next != runs.end() ? std::min(next->x0, box().x1) : box().x1;
    shares.clear();
    for (const Run& run : open) {
      end = std::min(end, run.x1);
      if (run.share.id != 0) add_share(shares, run.share);
    }
    set(x, end, y, shares);
  }
}

bool Coverage::is_anti_aliased() const {
  return std::ranges::any_of(rows_, [](const Row& row) { return row.is_mixed; });
}

template <int Reach>
Patch Coverage::patch_of(std::uint32_t id, Pixel pixel) const {
  Patch patch{};
  for (int dy = -Reach; dy <= Reach; ++dy) {
    const int y = box_.clamp_y(pixel.y + dy);
    const Span* span = &span_at({box_.clamp_x(pixel.x - Reach), y});
    for (int dx = -Reach; dx <= Reach; ++dx) {
      span += static_cast<int>(box_.clamp_x(pixel.x + dx) >= span->end);
      patch.values[Patch::size / 2 + dy * Patch::width + dx] = share_of(id, *span, y);
    }
  }
  return patch;
}
template Patch Coverage::patch_of<1>(std::uint32_t, Pixel) const;
template Patch Coverage::patch_of<Patch::reach>(std::uint32_t, Pixel) const;

void Coverage::copy_row(std::uint32_t id, int x0, int x1, int y, float* out) const {
  std::fill(out, out + (x1 - x0), 0.0f);
  const Box held = intersect({x0, y, x1, y + 1}, box_);
  if (held.empty()) return;
  const Span* span = &span_at({held.x0, y});
  for (int x = held.x0; x < held.x1; x = (span++)->end) {
    if (const float amount = share_of(id, *span, y); amount > 0)
      fill_floats(out + (x - x0), std::min(span->end, held.x1) - x, amount);
  }
}

Plane Coverage::matte(const Box& region, const std::function<bool(std::uint32_t)>& wanted) const {
  Plane sum(region);
  for_each_row(region, [&](int y) {
    for_each_run(region.x0, region.x1, y, [&](int x0, int x1, Shares objects) {
      float amount = 0;
      for (const Share& share : objects) amount += wanted(share.id) ? share.amount : 0;
      fill_floats(sum.at(x0, y), x1 - x0, std::min(amount, 1.0f));
    });
  });
  return sum;
}

Coverage Coverage::relabelled(const Box& region, const Labels& label_of) const {
  Coverage result(region);
  for_each_strip(region, [&](int y0, int y1) {
    std::vector<Share> merged;
    for (int y = y0; y < y1; ++y) {
      for_each_run(region.x0, region.x1, y, [&](int x0, int x1, Shares objects) {
        merged.clear();
        for (const Share& share : objects) {
          if (const std::uint32_t id = label_of(share.id); id != 0) add_share(merged, {id, share.amount});
        }
        result.set(x0, x1, y, merged);
      });
    }
  });
  return result;
}

void add_share(std::vector<Coverage::Share>& shares, Coverage::Share share) {
  const auto known = std::ranges::find(shares, share.id, &Coverage::Share::id);
  if (known == shares.end()) return shares.push_back(share);
  known->amount += share.amount;
}

}  // namespace limn::kernels
