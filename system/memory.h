#pragma once

#include <cstddef>

namespace limn::system {

std::size_t page_size();

/// Fresh memory straight from the system, in huge pages where it has them. `bytes` is a multiple of page_size().
/// Throws std::bad_alloc.
std::byte* map_pages(std::size_t bytes);
void unmap_pages(std::byte* memory, std::size_t bytes);

/// Has the heap keep some of what is freed, as the next step or frame would only ask the system for it again.
void keep_freed_memory();

/// Has the calling thread's heap grow in huge pages once it is past its first. Lines live in many small blocks, and
/// touching those a page at a time takes a tenth of ink's time. Each heap then keeps more that is free.
void advise_huge_heap();

/// Makes all threads share one heap, because each further one reserves 64 MB of address space.
void use_one_heap();

}  // namespace limn::system
