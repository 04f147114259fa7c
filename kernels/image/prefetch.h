#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "kernels/image/plane.h"

/// Work that follows a line waits for memory at nearly every point, as each lies in another row. Asking for many
/// points' memory before any is used makes those waits overlap. None of this changes a result.
namespace limn::kernels {

inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Else g++ drops the calls to a function that only prefetches.
}

/// Asks for the start of the items. The CPU goes on by itself through longer runs.
void prefetch(const auto& items) {
  constexpr std::size_t cache_line = 64, most = 64 * cache_line;
  const std::span bytes = std::as_bytes(std::span(items));
  for (std::size_t i = 0; i < std::min(bytes.size(), most); i += cache_line) prefetch_line(&bytes[i]);
}

/// The pixel is clamped, and the plane may be empty.
inline void prefetch(const Plane& plane, int x, int y) {
  if (!plane.empty()) prefetch_line(plane.at(plane.box().clamp_x(x), plane.box().clamp_y(y)));
}

/// Calls each stage for every i of [begin, end). A few dozen go through one stage before any goes on to the next, so a
/// stage can prefetch for those after it.
void in_batches(int begin, int end, auto&&... stages) {
  constexpr int batch = 32;
  for (int first = begin; first < end; first += batch) {
    const auto run = [&](auto& stage) {
      for (int i = first; i < std::min(first + batch, end); ++i) stage(i);
    };
    (run(stages), ...);
  }
}

}  // namespace limn::kernels
