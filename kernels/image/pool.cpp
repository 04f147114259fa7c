#include "kernels/image/pool.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <new>
#include <span>
#include <utility>

#include "system/memory.h"

namespace limn::kernels {
namespace {

constexpr std::align_val_t cache_line{64};
#ifdef LIMN_SANITIZE
constexpr std::size_t smallest_pooled = SIZE_MAX;  // The sanitizer must see each block's true bounds.
#else
constexpr std::size_t smallest_pooled = std::size_t{512} << 10;
#endif

class Pool {
 public:
  Block take(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto fit = idle_.lower_bound(bytes);
    const bool reuse = fit != idle_.end() && fit->first <= bytes + bytes / 2;
    // With some to spare, it later serves a plane that has a margin, and its last huge page is more often whole.
    const std::size_t capacity = reuse ? fit->first : (bytes + bytes / 32 + page_) / page_ * page_;
    std::byte* memory = reuse ? idle_.extract(fit).mapped() : map(capacity);
    in_use_ += capacity;
    most_in_use_ = std::max(most_in_use_, in_use_);
    return {memory, ReturnToPool{capacity}};
  }

  void give(std::byte* memory, std::size_t capacity) {
    const std::lock_guard lock(mutex_);
    in_use_ -= capacity;
    idle_.emplace(capacity, memory);
  }

 private:
  /// Idle blocks that fit nothing are dropped first, so a long shot holds little more than its busiest moment.
  std::byte* map(std::size_t capacity) {
    constexpr std::size_t spare = std::size_t{24} << 20;
    const std::size_t allowance = std::max(most_in_use_, in_use_ + capacity) / 16 * 17 + spare;
    while (!idle_.empty() && mapped_ + capacity > allowance) {
      const auto largest = idle_.extract(std::prev(idle_.end()));
      system::unmap_pages(largest.mapped(), largest.key());
      mapped_ -= largest.key();
    }
    std::byte* memory = capacity < slab_size / 2 ? carve(capacity) : system::map_pages(capacity);
    mapped_ += capacity;
    return memory;
  }

  /// Small blocks are cut from one mapping, so that they share its huge pages.
  std::byte* carve(std::size_t capacity) {
    if (slab_.size() < capacity) {
      const std::span rest = std::exchange(slab_, {system::map_pages(slab_size), slab_size});
      if (!rest.empty()) system::unmap_pages(rest.data(), rest.size());
    }
    return std::exchange(slab_, slab_.subspan(capacity)).data();
  }

  static constexpr std::size_t slab_size = std::size_t{8} << 20;
  std::span<std::byte> slab_;  ///< What is left of it.
  const std::size_t page_ = system::page_size();
  std::mutex mutex_;
  std::multimap<std::size_t, std::byte*> idle_;
  std::size_t mapped_ = 0, in_use_ = 0, most_in_use_ = 0;
};

Pool& pool() {
  static Pool& instance = *new Pool;  // Never destroyed: static planes may outlive it.
  return instance;
}

}  // namespace

void ReturnToPool::operator()(std::byte* memory) const {
  if (capacity == 0) {
    ::operator delete(memory, cache_line);
  } else {
    pool().give(memory, capacity);
  }
}

Block allocate(std::size_t bytes) {
  if (bytes >= smallest_pooled) return pool().take(bytes);
  return {static_cast<std::byte*>(::operator new(bytes, cache_line)), ReturnToPool{}};
}

}  // namespace limn::kernels
