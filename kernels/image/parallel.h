#pragma once

#include <functional>
#include <vector>

#include "kernels/image/box.h"

namespace limn::kernels {

/// Calls body(first, last) on all cores, for pieces of [begin, end) about `grain` long or more. The pieces differ
/// from run to run, so no result may depend on them. A body that starts a loop of its own may run other pieces of the
/// outer loop while it waits, so it must not hold a plain lock or a thread_local across that.
void parallel_ranges(int begin, int end, int grain, const std::function<void(int, int)>& body);

/// Calls body(i) for each i below `count`, in the same way.
void for_each_index(int count, int grain, auto&& body) {
  parallel_ranges(0, count, grain, [&](int first, int last) {
    for (int i = first; i < last; ++i) body(i);
  });
}

/// Calls work(i) for each i below `count`, side by side, and then(i) for one at a time, in order.
void pipeline(int count, const std::function<void(int)>& work, const std::function<void(int)>& then);

inline int rows_worth_a_task(const Box& box) { return std::max(8, 32768 / box.width()); }

/// Calls body(y0, y1) for strips of the box's rows: the place to make scratch rows once.
void for_each_strip(const Box& box, const std::function<void(int, int)>& body);

void for_each_row(const Box& box, auto&& body) {
  for_each_strip(box, [&](int y0, int y1) {
    for (int y = y0; y < y1; ++y) body(y);
  });
}

/// Calls body(i, found) for each i of [begin, end), `grain` to a task, and gives what each task adds to `found`, in
/// order. `found` may hold what earlier calls added.
template <class Item>
std::vector<std::vector<Item>> collect_parts(int begin, int end, int grain, auto&& body) {
  std::vector<std::vector<Item>> parts(std::max((end - begin + grain - 1) / grain, 0));
  for_each_index(static_cast<int>(parts.size()), 1, [&](int part) {
    std::vector<Item> found;
    for (int i = begin + part * grain; i < std::min(begin + (part + 1) * grain, end); ++i) body(i, found);
    parts[part] = std::move(found);
  });
  return parts;
}

/// The same, with the parts joined.
template <class Item>
std::vector<Item> collect(int begin, int end, int grain, auto&& body) {
  std::vector<std::vector<Item>> parts = collect_parts<Item>(begin, end, grain, body);
  std::size_t total = 0;
  for (const std::vector<Item>& part : parts) total += part.size();
  std::vector<Item> all;
  all.reserve(total);
  for (std::vector<Item>& part : parts)
    all.insert(all.end(), std::move_iterator(part.begin()), std::move_iterator(part.end()));
  return all;
}

/// The same for the rows of a box.
template <class Item>
std::vector<Item> collect_rows(const Box& box, auto&& body) {
  return box.empty() ? std::vector<Item>() : collect<Item>(box.y0, box.y1, rows_worth_a_task(box), body);
}

}  // namespace limn::kernels
