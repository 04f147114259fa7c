#include "core/tune/frame_cache.h"

namespace limn::tune {

std::shared_ptr<OpenFrame> FrameCache::open(int frame, const Job& job, AlphaKind alpha, const std::string& options) {
  if (std::exchange(options_, options) != options) frames_.clear();
  std::shared_ptr<WatchedFiles>& watched = files_[frame];
  if (watched && watched->stamp_now() != watched->stamp_then()) drop(frame);
  const auto held = std::find_if(frames_.begin(), frames_.end(), [&](const auto& one) { return one.first == frame; });
  if (held != frames_.end()) {
    frames_.splice(frames_.begin(), frames_, held);
  } else {
    watched = std::make_shared<WatchedFiles>(frame);
    frames_.emplace_front(frame, std::make_shared<OpenFrame>(input_, watched, job, alpha));
  }
  return frames_.front().second;
}

void FrameCache::drop(int frame) {
  frames_.remove_if([&](const auto& one) { return one.first == frame; });
}

void FrameCache::trim(std::int64_t budget, int current) {
  constexpr std::size_t most_frames = 120;  // Each keeps a few files open, of the usual 1024.
  frames_.sort([&](const auto& a, const auto& b) { return a.first == current && b.first != current; });
  std::size_t kept = 0;
  for (const auto& [number, frame] : frames_) {
    budget -= frame->bytes();
    if (kept > 0 && (budget < 0 || kept == most_frames)) break;
    ++kept;
  }
  frames_.resize(kept);
}

const WatchedFiles* FrameCache::files(int frame) const {
  const auto found = files_.find(frame);
  return found != files_.end() ? found->second.get() : nullptr;
}

}  // namespace limn::tune
