#include "kernels/image/parallel.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <utility>

namespace limn::kernels {
namespace {

thread_local bool is_in_loop = false;

/// Marks the thread as running the body of a loop, for as long as it lives.
struct InLoop {
  const bool before = std::exchange(is_in_loop, true);
  ~InLoop() { is_in_loop = before; }
};

/// Stops a waiting thread from starting another frame on top of this one. A loop within a loop shares the outer one's
/// isolation, so that a thread that waits for the outer can help with the inner.
void isolated(const auto& loop) { is_in_loop ? loop() : tbb::this_task_arena::isolate(loop); }

}  // namespace

void parallel_ranges(int begin, int end, int grain, const std::function<void(int, int)>& body) {
  if (end <= begin) return;
  if (end - begin <= grain) return body(begin, end);
  isolated([&] {
    tbb::parallel_for(tbb::blocked_range<int>(begin, end, grain), [&](const tbb::blocked_range<int>& range) {
      const InLoop in_loop;
      body(range.begin(), range.end());
    });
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
    const InLoop in_loop;
    work(i);
    return i;
  };
  const auto finish = [&](int i) {
    const InLoop in_loop;
    then(i);
  };
  isolated([&] {
    tbb::parallel_pipeline(std::max(count, 1), tbb::make_filter<void, int>(filter_mode::serial_in_order, start) &
                                                   tbb::make_filter<int, int>(filter_mode::parallel, run) &
                                                   tbb::make_filter<int, void>(filter_mode::serial_in_order, finish));
  });
}

void for_each_strip(const Box& box, const std::function<void(int, int)>& body) {
  if (!box.empty()) parallel_ranges(box.y0, box.y1, rows_worth_a_task(box), body);
}

}  // namespace limn::kernels
