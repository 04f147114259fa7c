#include "kernels/image/parallel.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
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

void for_each_band(const Box& box, const std::function<void(int, int)>& body) {
  if (!box.empty()) parallel_ranges(box.y0, box.y1, rows_worth_a_task(box), body);
}

}  // namespace limn::kernels
