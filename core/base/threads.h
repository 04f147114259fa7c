#pragma once

#include <functional>
#include <mutex>

namespace limn {

/// Runs `work` with that many threads for all that it starts. 0 means the CPUs that the process may use.
void run_with_threads(int threads, const std::function<void()>& work);

/// The number of threads in force.
int thread_count();

/// Does work that may be parallel while it holds the lock. A thread that waits for its own tasks would otherwise take
/// up another's, which may want the same lock.
void exclusively(std::mutex& mutex, const std::function<void()>& work);

}  // namespace limn
