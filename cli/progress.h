#pragma once

#include <chrono>
#include <cstddef>

namespace limn::cli {

/// A bar with the rate and the time left on a terminal; elsewhere "Progress: N%" lines, which farms parse.
class Progress {
 public:
  explicit Progress(std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Frames that were skipped say nothing of the rate.
  void advance(bool took_work);

 private:
  void show();

  std::size_t total_, done_ = 0, worked_ = 0;
  int percent_shown_ = -1;
  bool on_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace limn::cli
