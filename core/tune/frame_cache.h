#pragma once

#include <list>

#include "core/tune/open_frame.h"

namespace limn::tune {

/// The frames that were used last, as many as fit a budget.
class FrameCache {
 public:
  explicit FrameCache(std::filesystem::path input) : input_(std::move(input)) {}

  /// Opens it anew if its files or the options have changed. `options` stands for `job` and `alpha`.
  std::shared_ptr<OpenFrame> open(int frame, const Job& job, AlphaKind alpha, const std::string& options);
  void drop(int frame);
  /// Keeps the `current` frame, whatever it holds.
  void trim(std::int64_t budget, int current);
  const std::filesystem::path& input() const { return input_; }
  std::size_t size() const { return frames_.size(); }
  /// Those of the last try at that frame, even one that failed. Null if there was none.
  const WatchedFiles* files(int frame) const;

 private:
  std::filesystem::path input_;
  std::string options_;
  std::list<std::pair<int, std::shared_ptr<OpenFrame>>> frames_;  ///< The latest first.
  std::map<int, std::shared_ptr<WatchedFiles>> files_;
};

}  // namespace limn::tune
