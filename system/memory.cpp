#include "system/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <new>

namespace limn::system {
namespace {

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

void use_one_heap() { mallopt(M_ARENA_MAX, 1); }

}  // namespace limn::system
