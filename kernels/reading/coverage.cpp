#include "kernels/reading/coverage.h"

#include "kernels/image/parallel.h"
#include "kernels/image/sample.h"
#include "kernels/image/search.h"

namespace limn::kernels {
namespace {

/// Calls visit(first, end) for each run in which neither row changes.
void for_each_common_run(const float* a, const float* b, int count, auto visit) {
  int first = 0;
  std::vector<int> changes;
  for_each_change({a + 1, a + 1, a + 1, a + 1}, a, count - 1, [&](int i) { changes.push_back(i + 1); });
  const auto middle = std::ssize(changes);
  if (b != a) for_each_change({b + 1, b + 1, b + 1, b + 1}, b, count - 1, [&](int i) { changes.push_back(i + 1); });
  std::inplace_merge(changes.begin(), changes.begin() + middle, changes.end());
  changes.push_back(count);
  for (const int end : changes) {
    if (end > first) visit(std::exchange(first, end), end);
  }
}

}  // namespace

Coverage::Coverage(const View& mask, const Box& box) : Coverage(box) {
  for_each_band(box, [&](int y0, int y1) {
    Plane scratch = Plane::scratch(box.width());
    for (int y = y0; y < y1; ++y) {
      const float* row = read_row(mask, box.x0, box.x1, y, scratch.row(0));
      for_each_common_run(row, row, box.width(), [&](int first, int end) {
        set(box.x0 + first, box.x0 + end, y, std::array{Share{1, std::min(row[first], 1.0f)}});
      });
    }
  });
}

void Coverage::set(int x0, int x1, int y, Shares objects) {
  std::vector<Share>& row = shares_[y - box().y0];
  const std::size_t start = row.size();
  Share main{0, 0}, rest{0, 1};
  const auto add = [&](const Share& share) {
    if (!(share.amount > negligible_coverage) || row.size() - start == most_shares) return;
    row.push_back(share);
    rest.amount -= share.amount;
    if (share.amount > main.amount) main = share;
  };
  for (const Share& share : objects) add(share);
  add(Share(rest));
  const std::size_t count = row.size() - start;
  if (count < 2) row.resize(start);
  const auto place = static_cast<std::uint32_t>(count < 2 ? 0 : start << count_bits | count);
  std::fill_n(labels_.at(x0, y), x1 - x0, std::bit_cast<float>(main.id));
  std::fill_n(places_.at(x0, y), x1 - x0, std::bit_cast<float>(place));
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
  return std::ranges::any_of(shares_, [](const auto& row) { return !row.empty(); });
}

void Coverage::for_each_run(int x0, int x1, int y, const std::function<void(int, int, Shares)>& visit) const {
  for_each_common_run(labels_.at(x0, y), places_.at(x0, y), x1 - x0, [&](int first, int end) {
    const Share whole{bits(labels_, {x0 + first, y}), 1};
    Shares shares = mixture({x0 + first, y});
    if (shares.empty()) shares = {&whole, 1};
    visit(x0 + first, x0 + end, shares.back().id == 0 ? shares.first(shares.size() - 1) : shares);
  });
}

void Coverage::copy_row(std::uint32_t id, int x0, int x1, int y, float* out) const {
  std::fill(out, out + (x1 - x0), 0.0f);
  const Box held = intersect({x0, y, x1, y + 1}, box());
  if (held.empty()) return;
  const float *labels = labels_.at(held.x0, y), *places = places_.at(held.x0, y);
  out += held.x0 - x0;
  for (int i = 0; i < held.width(); ++i) {
    const bool is_mixed = std::bit_cast<std::uint32_t>(places[i]) != 0;
    out[i] = is_mixed ? of(id, {held.x0 + i, y}) : std::bit_cast<std::uint32_t>(labels[i]) == id ? 1 : 0;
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
