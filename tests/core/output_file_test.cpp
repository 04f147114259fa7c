#include "core/io/output_file.h"

#include <doctest/doctest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <thread>

#include "core/base/error.h"
#include "core/io/input_file.h"
#include "tests/support/program.h"

namespace core_output_file {

using namespace limn;
using namespace limn::test;
namespace fs = std::filesystem;

namespace {

/// Runs write_file on a thread for which the kernel fails one system call, as a full or remote disk does.
void write_failing(unsigned call, unsigned error, const fs::path& path,
                   io::Replacing replacing = io::Replacing::output) {
  std::exception_ptr failure;
  std::thread([&] {
    // Only the write of these three bytes fails, because the sanitizers probe memory by writing it to a pipe.
    const auto other_sizes_pass = static_cast<std::uint8_t>(call == SYS_write);
    sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
                           BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 3, 0, other_sizes_pass),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const sock_fprog filter{std::size(steps), steps};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    try {
      io::write_file(path, "new", replacing);
    } catch (...) {
      failure = std::current_exception();
    }
  }).join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

TEST_CASE("a write that fails, even as late as close, is an error and keeps the old file") {
  const Workspace work;
  work.write("old", "old");
  for (const char* name : {"old", "new"}) {
    CHECK_THROWS_WITH_AS(write_failing(SYS_write, ENOSPC, work / name), doctest::Contains("No space left"), Error);
    CHECK_THROWS_WITH_AS(write_failing(SYS_close, EDQUOT, work / name), doctest::Contains("quota"), Error);
  }
  CHECK_THROWS_WITH_AS(write_failing(SYS_close, EIO, "/dev/null"), doctest::Contains("Input/output"), Error);
  CHECK(work.list(".") == Words{"old"});
  CHECK(work.read("old") == "old");
}

TEST_CASE("a file that is replaced keeps its permissions and its owner") {
  const Workspace work;
  for (const mode_t mode : {0600, 0666, 0640, 0750}) {
    const fs::path path = work / std::to_string(mode);
    io::write_file(path, "old");
    REQUIRE(chmod(path.c_str(), mode) == 0);
    if (geteuid() == 0) std::ignore = chown(path.c_str(), 12, 34);
    struct stat before {
    }, after{};
    REQUIRE(stat(path.c_str(), &before) == 0);
    io::write_file(path, "new");
    REQUIRE(stat(path.c_str(), &after) == 0);
    CHECK(after.st_mode == before.st_mode);
    CHECK(after.st_uid == before.st_uid);
    CHECK(after.st_gid == before.st_gid);
    CHECK(work.read(path) == "new");
  }
}

TEST_CASE("what replaces an input is flushed to the disk before it takes the name, and nothing else is flushed") {
  const Workspace work;
  work.write("old", "old");
  CHECK_THROWS_WITH_AS(write_failing(SYS_fsync, EIO, work / "old", io::Replacing::input),
                       doctest::Contains("Input/output"), Error);
  CHECK(work.list(".") == Words{"old"});
  CHECK(work.read("old") == "old");
  write_failing(SYS_fsync, EIO, work / "old");
  CHECK(work.read("old") == "new");
}

TEST_CASE("a file that was read is replaced only on purpose, under any name") {
  const Workspace work;
  work.write("recipe", "old");
  fs::create_symlink("recipe", work / "soft");
  fs::create_hard_link(work / "recipe", work / "hard");
  io::read_file(work / "recipe", 100);
  for (const char* name : {"recipe", "soft", "hard"})
    CHECK_THROWS_WITH_AS(io::write_file(work / name, "new"), doctest::Contains("is an input"), Error);
  io::write_file(work / "soft", "new", io::Replacing::input);
  CHECK(work.read("recipe") == "new");
}

TEST_CASE("a read-only file is never replaced, not even by root") {
  const Workspace work;
  work.write("kept", "old");
  fs::permissions(work / "kept", fs::perms::owner_read);
  fs::create_symlink("kept", work / "link");
  for (const char* name : {"kept", "link"})
    CHECK_THROWS_WITH_AS(io::write_file(work / name, "new", io::Replacing::input), doctest::Contains("denied"), Error);
  CHECK(work.read("kept") == "old");
}

TEST_CASE("links are written through, whether or not their file is there yet") {
  const Workspace work;
  fs::create_directories(work / "real/deep");
  fs::create_directory_symlink("real/deep", work / "folder");
  fs::create_symlink("../later/file", work / "folder/second");
  fs::create_symlink("folder/second", work / "first");
  for (const char* bytes : {"made", "replaced"}) {
    io::write_file(work / "first", bytes);
    CHECK(work.read("real/later/file") == bytes);
    CHECK(fs::is_symlink(work / "first"));
    CHECK(fs::is_symlink(work / "folder/second"));
  }
  fs::create_symlink("loop", work / "loop");
  CHECK_THROWS_WITH_AS(io::write_file(work / "loop", "x"), doctest::Contains("symbolic links"), Error);
}

}  // namespace core_output_file
