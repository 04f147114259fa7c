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
  int least = number(items[0]), most = least;
  for (const Item& item : items) least = std::min(least, number(item)), most = std::max(most, number(item));
  if (least == most) return;
  std::vector<int> starts(most - least + 2);
  for (const Item& item : items) ++starts[number(item) - least + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Item> sorted(items.size());
  for (const Item& item : items) sorted[starts[number(item) - least]++] = item;
  items = std::move(sorted);
}

}  // namespace limn::kernels
