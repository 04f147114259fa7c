#include <doctest/doctest.h>

#include <cstdint>
#include <system_error>

#include "system/memory.h"
#include "system/module.h"
#include "system/process.h"

namespace core_system {

namespace os = limn::system;

TEST_CASE("a child process gets its words and input whole, and gives back both outputs and its status") {
  const std::string input(1 << 20, 'x');  // More than a pipe holds.
  const os::ProcessResult result = os::run_process({"sh", "-c", "cat; printf %s \"$0\" >&2; exit 7", "$a 'b'"}, input);
  CHECK(result.status == 7);
  CHECK((result.out == input));
  CHECK(result.err == "$a 'b'");
  CHECK(os::run_process({"sh", "-c", "kill -9 $$"}).status == 128 + 9);
  CHECK_THROWS_AS(os::run_process({"limn-has-no-such-program"}), std::system_error);
}

TEST_CASE("mapped memory starts on a page, and is there to its last byte") {
  for (const std::size_t pages : {1, 3, 511, 512, 513, 2000}) {
    const std::size_t bytes = pages * os::page_size();
    std::byte* memory = os::map_pages(bytes);
    CHECK(reinterpret_cast<std::uintptr_t>(memory) % os::page_size() == 0);
    CHECK((memory[0] == std::byte{} && memory[bytes - 1] == std::byte{}));
    os::unmap_pages(memory, bytes);
  }
}

TEST_CASE("a missing module is an error that names its library") {
  CHECK_THROWS_WITH_AS(os::module_entry("limn_absent", "entry", "Widget"), doctest::Contains("Widget module"),
                       std::runtime_error);
}

}  // namespace core_system
