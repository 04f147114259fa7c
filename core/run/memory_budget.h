#pragma once

#include <cstdint>
#include <string_view>

namespace limn {

/// A size such as 300M, 1.5G or 8GiB, in bytes; the units are powers of 1024. Throws a usage Error.
std::int64_t parse_memory(std::string_view text);

/// The default is for 0.
std::int64_t budget_or_default(std::int64_t bytes);

/// Bytes that a frame of that many pixels may take when it is full of objects, and of hair or grass if it `has_lines`.
std::int64_t busy_frame_bytes(std::int64_t pixels, bool has_lines);
/// The same for a frame that is only kept, for --steady.
inline std::int64_t neighbour_bytes(std::int64_t busy_frame) { return busy_frame / 2; }

/// How many frames fit in memory at once. What a frame takes depends on its file, its effects and the threads, so it is
/// measured: frames run one at a time until one has been drawn. That one may be the plainest of the shot, so each is
/// allowed as much as a busy one too.
class MemoryBudget {
 public:
  /// `bytes` is for the whole process, and 0 for the default. `in_use` is what it holds before any frame.
  /// `neighbours` frames on each side of those in flight are kept too.
  MemoryBudget(std::int64_t bytes, std::int64_t in_use, int most_frames, int neighbours = 0);

  /// At least 1.
  int frames() const { return frames_; }
  /// Takes the process's peak so far, after a frame has been drawn with up to frames() in flight.
  void measure(std::int64_t peak, std::int64_t busy_frame = 0);

 private:
  std::int64_t bytes_, base_, highest_ = 0;
  int most_frames_, neighbours_, frames_ = 1;
};

}  // namespace limn
