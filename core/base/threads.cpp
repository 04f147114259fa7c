#include "core/base/threads.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_scheduler_observer.h>

#include <algorithm>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "system/machine.h"
#include "system/memory.h"

namespace limn {
namespace {

/// oneTBB honours the affinity mask, but not a cgroup's quota.
int usable_cpus() {
  const int cpus = tbb::info::default_concurrency();
  return std::min(cpus, system::cgroup_cpus().value_or(cpus));
}

/// Under a limit on the address space, keeps most of it for pixels.
int fitting_address_space(int threads) {
  const std::optional<std::int64_t> limit = system::address_limit();
  if (!limit) return threads;
  constexpr std::int64_t per_thread = std::int64_t{64} << 20;  // Several times its stack and its working rows.
  system::use_one_heap();
  return static_cast<int>(std::clamp<std::int64_t>(*limit / per_thread, 1, threads));
}

/// oneTBB aborts if it cannot start a thread, so find out first how many can run at once.
int startable(int threads) {
  std::promise<void> done;
  const std::shared_future<void> released = done.get_future();
  std::vector<std::jthread> trial;
  trial.reserve(threads);
  bool refused = false;
  while (!refused && std::ssize(trial) + 1 < threads) {
    try {
      trial.emplace_back([released] { released.wait(); });
    } catch (const std::system_error&) {
      refused = true;
    }
  }
  done.set_value();
  // At a limit, leave half for libraries' own threads and for other processes.
  return refused ? 1 + static_cast<int>(trial.size()) / 2 : threads;
}

/// Prepares the heap of each thread as it first joins the arena. Among many threads, or under a limit on the address
/// space, huge pages would waste too much.
class HeapAdviser final : public tbb::task_scheduler_observer {
 public:
  explicit HeapAdviser(tbb::task_arena& arena) : task_scheduler_observer(arena) {
    constexpr int few_threads = 4;
    observe(arena.max_concurrency() <= few_threads && !system::address_limit());
  }
  ~HeapAdviser() override { observe(false); }

  void on_scheduler_entry(bool /*is_worker*/) override {
    thread_local bool is_advised = false;
    if (!std::exchange(is_advised, true)) system::advise_huge_heap();
  }
};

}  // namespace

void run_with_threads(int threads, const std::function<void()>& work) {
  system::keep_freed_memory();
  const int count = startable(fitting_address_space(threads > 0 ? threads : usable_cpus()));
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, count);
  tbb::task_arena arena(count);
  const HeapAdviser adviser(arena);
  arena.execute(work);
}

void exclusively(std::mutex& mutex, const std::function<void()>& work) {
  const std::lock_guard lock(mutex);
  tbb::this_task_arena::isolate(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace limn
