#include "system/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <memory>
#include <new>

namespace limn::system {
namespace {

/// glibc's heap serves no block over 32 MB.
constexpr int huge_heap_block = 30 << 20, huge_heap_blocks = 2;

/// An ordinary page where the kernel has no huge ones.
std::size_t huge_page_size() {
  std::size_t bytes = 0;
  std::ifstream("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size") >> bytes;
  return bytes > 0 ? bytes : page_size();
}

}  // namespace

std::size_t page_size() { return sysconf(_SC_PAGESIZE); }

/// Only aligned memory gets huge pages, so this maps more than it needs and trims both ends.
std::byte* map_pages(std::size_t bytes) {
  static const std::size_t huge_page = huge_page_size();
  const std::size_t alignment = bytes >= huge_page ? huge_page : page_size();
  void* mapping = mmap(nullptr, bytes + alignment, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const std::size_t lead = (alignment - reinterpret_cast<std::uintptr_t>(mapping) % alignment) % alignment;
  std::byte* memory = static_cast<std::byte*>(mapping) + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(memory + bytes, alignment - lead);
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void unmap_pages(std::byte* memory, std::size_t bytes) { munmap(memory, bytes); }

void keep_freed_memory() {
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

/// The blocks are never touched. Once freed they are the top of the heap, and keep the advice.
void advise_huge_heap() {
  mallopt(M_TRIM_THRESHOLD, 2 * huge_heap_blocks * huge_heap_block);
  mallopt(M_MMAP_THRESHOLD, huge_heap_block + static_cast<int>(page_size()));
  std::array<std::unique_ptr<std::byte[]>, huge_heap_blocks> blocks;
  for (auto& block : blocks) {
    block.reset(new (std::nothrow) std::byte[huge_heap_block]);
    if (block)
      madvise(block.get() - reinterpret_cast<std::uintptr_t>(block.get()) % page_size(), huge_heap_block,
              MADV_HUGEPAGE);
  }
}

void use_one_heap() { mallopt(M_ARENA_MAX, 1); }

}  // namespace limn::system
