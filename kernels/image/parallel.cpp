#include "kernels/image/parallel.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

namespace limn::kernels {

void parallel_ranges(int begin, int end, int grain, const std::function<void(int, int)>& body) {
  if (end <= begin) return;
  if (end - begin <= grain) return body(begin, end);
  // Isolation stops a waiting thread from starting another frame on top of this one.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<int>(begin, end, grain),
                      [&](const tbb::blocked_range<int>& range) { body(range.begin(), range.end()); });
  });
}

void pipeline(int count, const std::function<void(int)>& work, const std::function<void(int)>& then) {
  using tbb::filter_mode;
  int next = 0;
  const auto start = [&](tbb::flow_control& flow) {
    if (next == count) flow.stop();
    return next++;
  };
  const auto run = [&](int i) {
    work(i);
    return i;
  };
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_pipeline(std::max(count, 1), tbb::make_filter<void, int>(filter_mode::serial_in_order, start) &
                                                   tbb::make_filter<int, int>(filter_mode::parallel, run) &
                                                   tbb::make_filter<int, void>(filter_mode::serial_in_order, then));
  });
}

void for_each_strip(const Box& box, const std::function<void(int, int)>& body) {
  if (!box.empty()) parallel_ranges(box.y0, box.y1, rows_worth_a_task(box), body);
}

}  // namespace limn::kernels
