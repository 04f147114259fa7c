#include "core/run/memory_budget.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "system/machine.h"

namespace limn {

std::int64_t parse_memory(std::string_view text) {
  const std::string lower = lower_case(trim(text));
  const std::size_t unit_start = std::min(lower.find_first_not_of("0123456789. "), lower.size());
  const std::optional<double> number = to_number(lower.substr(0, unit_start));
  const std::string unit = lower.substr(unit_start);
  int shift = 0;
  for (const std::string letter : {"k", "m", "g", "t"}) {
    shift += 10;
    if (!number || (unit != letter && unit != letter + "b" && unit != letter + "ib")) continue;
    const double bytes = std::ldexp(*number, shift);
    if (bytes >= 1 && bytes < 0x1p62) return static_cast<std::int64_t>(bytes);
  }
  throw usage_error("'{}' is not a size with a unit, such as 300M or 8G", text);
}

/// Half by default, which leaves room for the renderer, or for a second limn, on the same machine.
std::int64_t budget_or_default(std::int64_t bytes) { return bytes > 0 ? bytes : system::usable_memory() / 2; }

std::int64_t busy_frame_bytes(std::int64_t pixels, bool has_lines) { return pixels * (has_lines ? 320 : 80); }

MemoryBudget::MemoryBudget(std::int64_t bytes, std::int64_t in_use, int most_frames, int neighbours)
    : bytes_(budget_or_default(bytes)), base_(in_use), most_frames_(most_frames), neighbours_(neighbours) {}

void MemoryBudget::measure(std::int64_t peak, std::int64_t busy_frame) {
  const bool first = highest_ == 0, overran = peak > std::max(bytes_, highest_);
  highest_ = std::max(highest_, peak);
  constexpr double headroom = 1.1;  // Freed blocks do not all fit the next frame.
  const auto fitting = [&](double each, std::int64_t kept) {
    const double frames = static_cast<double>(bytes_ - base_ - kept) / std::max(each, 1.0);
    return static_cast<int>(std::clamp(frames, 1.0, 1.0 * most_frames_));
  };
  if (first || overran) frames_ = fitting(headroom * static_cast<double>(peak - base_) / frames_, 0);
  frames_ = std::min(frames_, fitting(static_cast<double>(busy_frame), neighbour_bytes(busy_frame) * 2 * neighbours_));
}

}  // namespace limn
