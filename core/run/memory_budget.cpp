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

MemoryBudget::MemoryBudget(std::int64_t bytes, std::int64_t in_use, int most_frames)
    : bytes_(budget_or_default(bytes)), base_(in_use), most_frames_(most_frames) {}

void MemoryBudget::measure(std::int64_t peak) {
  const bool first = highest_ == 0, overran = peak > std::max(bytes_, highest_);
  highest_ = std::max(highest_, peak);
  if (!first && !overran) return;
  constexpr double headroom = 1.1;  // Frames of one shot differ, and freed blocks do not all fit the next.
  const double each = headroom * static_cast<double>(std::max<std::int64_t>(peak - base_, 1)) / frames_;
  frames_ = static_cast<int>(std::clamp(static_cast<double>(bytes_ - base_) / each, 1.0, 1.0 * most_frames_));
}

}  // namespace limn
