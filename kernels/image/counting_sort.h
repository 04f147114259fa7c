#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

namespace limn::kernels {

/// A counting sort by a whole number, such as a column, which keeps the order of equals. It costs the range of those
/// numbers too.
template <class Item>
void sort_by_number(std::vector<Item>& items, auto key) {
  if (items.empty()) return;
  const auto number = [&](const Item& item) -> int { return std::invoke(key, item); };
  const auto [least, most] = std::ranges::minmax(items, {}, number);
  std::vector<std::size_t> starts(number(most) - number(least) + 2);
  for (const Item& item : items) ++starts[number(item) - number(least) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Item> sorted(items.size());
  for (const Item& item : items) sorted[starts[number(item) - number(least)]++] = item;
  items = std::move(sorted);
}

}  // namespace limn::kernels
