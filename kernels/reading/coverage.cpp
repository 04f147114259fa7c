#include "kernels/reading/coverage.h"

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
  for_each_band(box, [&](int y0, int y1) {
    Plane scratch = Plane::scratch(box.width());
    for (int y = y0; y < y1; ++y) {
      const float* row = read_row(mask, box.x0, box.x1, y, scratch.row(0));
      int first = 0;
      const auto end_run = [&](int last) {
        set(box.x0 + std::exchange(first, last + 1), box.x0 + last + 1, y,
            std::array{Share{1, std::min(row[last], 1.0f)}});
      };
      for_each_change({row + 1, row + 1, row + 1, row + 1}, row, box.width() - 1, end_run);
      end_run(box.width() - 1);
    }
  });
}

void Coverage::set(int x0, int x1, int y, Shares objects) {
  auto& [stretches, row] = rows_[y - box_.y0];
  assert(x0 == (stretches.empty() ? box_.x0 : stretches.back().end) && x1 > x0);
  const std::size_t start = row.size();
  Share main{0, 0}, rest{0, 1};
  const auto add = [&, &row = row](const Share& share) {
    if (!(share.amount > negligible_coverage)) return;
    row.push_back(share);
    rest.amount -= share.amount;
    if (share.amount > main.amount) main = share;
  };
  for (const Share& share : objects) add(share);
  add(Share(rest));
  const std::size_t count = row.size() - start;
  if (count < 2) row.resize(start);
  if (count < 2 && !stretches.empty() && stretches.back().share_count == 0 && stretches.back().label == main.id) {
    stretches.back().end = x1;
  } else {
    stretches.push_back(
        {x1, main.id, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(row.size() - start)});
  }
  const std::size_t line = y - box_.y0, index = stretches.size() - 1;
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
  return std::ranges::any_of(rows_, [](const Row& row) { return !row.shares.empty(); });
}

void Coverage::for_each_run(int x0, int x1, int y, const std::function<void(int, int, Shares)>& visit) const {
  for (const Stretch* stretch = &stretch_at({x0, y}); x0 < x1; x0 = (stretch++)->end) {
    const Share whole{stretch->label, 1};
    const Shares shares = stretch->share_count > 0 ? mixture_of(*stretch, y) : Shares(&whole, 1);
    visit(x0, std::min(stretch->end, x1), shares.back().id == 0 ? shares.first(shares.size() - 1) : shares);
  }
}

void Coverage::for_each_border(int y, bool down, const std::function<void(int)>& visit) const {
  const std::vector<Stretch>& row = rows_[y - box_.y0].stretches;
  if (!down) {
    for (std::size_t i = 1; i < row.size(); ++i) {
      if (row[i - 1].label != row[i].label) visit(row[i - 1].end - 1);
    }
    return;
  }
  const Stretch *upper = row.data(), *lower = rows_[box_.clamp_y(y + 1) - box_.y0].stretches.data();
  for (int x = box_.x0; x < box_.x1;) {
    const int end = std::min(upper->end, lower->end);
    for (; x < end && upper->label != lower->label; ++x) visit(x);
    x = end;
    upper += upper->end == end ? 1 : 0;
    lower += lower->end == end ? 1 : 0;
  }
}

void Coverage::copy_row(std::uint32_t id, int x0, int x1, int y, float* out) const {
  std::fill(out, out + (x1 - x0), 0.0f);
  const Box held = intersect({x0, y, x1, y + 1}, box_);
  if (held.empty()) return;
  const Stretch* stretch = &stretch_at({held.x0, y});
  for (int x = held.x0; x < held.x1; x = (stretch++)->end) {
    if (const float amount = share_of(id, *stretch, y); amount > 0)
      std::fill(out + (x - x0), out + (std::min(stretch->end, held.x1) - x0), amount);
  }
}

Plane Coverage::matte(const Box& region, const std::function<bool(std::uint32_t)>& wanted) const {
  Plane sum(region);
  for_each_row(region, [&](int y) {
    for_each_run(region.x0, region.x1, y, [&](int x0, int x1, Shares objects) {
      float amount = 0;
      for (const Share& share : objects) amount += wanted(share.id) ? share.amount : 0;
      std::fill_n(sum.at(x0, y), x1 - x0, std::min(amount, 1.0f));
    });
  });
  return sum;
}

Coverage Coverage::relabelled(const Box& region, const std::function<std::uint32_t(std::uint32_t)>& label_of) const {
  Coverage result(region);
  for_each_row(region, [&](int y) {
    std::vector<Share> merged;
    for_each_run(region.x0, region.x1, y, [&](int x0, int x1, Shares objects) {
      merged.clear();
      for (const Share& share : objects) {
        if (const std::uint32_t id = label_of(share.id); id != 0) add_share(merged, {id, share.amount});
      }
      result.set(x0, x1, y, merged);
    });
  });
  return result;
}

void add_share(std::vector<Coverage::Share>& shares, Coverage::Share share) {
  const auto known = std::ranges::find(shares, share.id, &Coverage::Share::id);
  if (known == shares.end()) return shares.push_back(share);
  known->amount += share.amount;
}

}  // namespace limn::kernels
