// Real signals and real limits.
#include <doctest/doctest.h>

#include <csignal>
#include <random>
#include <thread>

#include "core/base/text.h"
#include "tests/support/shot.h"

namespace cli_nothing_lost {

using namespace limn::test;
namespace fs = std::filesystem;

namespace {

#ifdef LIMN_SANITIZE
constexpr bool sanitized = true;  // Its shadow memory defeats any limit or measure of memory.
#else
constexpr bool sanitized = false;
#endif

/// One frame under many numbers.
void link_shot(const Workspace& work, int frames, int size) {
  save_shot(work, {1}, size);
  for (int frame = 2; frame <= frames; ++frame)
    fs::create_symlink("a.0001.exr", work / fmt::format("in/a.{:04}.exr", frame));
}

void check_all_whole(const Workspace& work, const std::string& expected) {
  for (const std::string& name : work.list("out"))
    CHECK_MESSAGE((name.starts_with("b.") && work.read("out/" + name) == expected), name);
}

/// An EXR whose header claims that size, with no pixels behind it.
void claim_size(const Workspace& work, int width, int height) {
  save(work / "huge.exr", {{{0, 0, 1, 1}, rgba({constant(0), constant(0), constant(0)})}});
  std::string bytes = work.read("huge.exr");
  const std::int32_t corner[] = {width - 1, height - 1};
  for (const std::string window : {"dataWindow", "displayWindow"}) {
    bytes.replace(bytes.find(window) + window.size() + sizeof "\0box2i" + 12, sizeof corner,
                  reinterpret_cast<const char*>(corner), sizeof corner);
  }
  work.write("huge.exr", bytes);
}

}  // namespace

TEST_CASE("after any signal only whole frames are left, and --skip-existing finishes the shot") {
  const Workspace work;
  constexpr int frames = 300;
  link_shot(work, frames, 128);
  const std::string expected = work.ok({"blur", "in/a.0001.exr", "-o", "-"}).out;
  std::mt19937 random(1);
  for (const int signal : {SIGKILL, SIGINT, SIGTERM, SIGKILL, SIGTERM, SIGKILL}) {
    const std::size_t before = work.list("out").size();
    // Opening a pipe that nobody writes holds the run at its last frame, so the signal always finds it alive.
    fs::remove(work / "in/a.0300.exr");
    work.shell("mkfifo in/a.0300.exr");
    const pid_t process =
        work.start(Words{limn_program(), "blur", "in/a.####.exr", "--skip-existing", "-o", "out/b.####.exr"});
    while (work.list("out").size() == before && before < frames - 9) std::this_thread::yield();
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 3000));
    kill(process, signal);
    CHECK(work.finish(process).status == 128 + signal);
    check_all_whole(work, expected);
  }
  fs::remove(work / "in/a.0300.exr");
  fs::create_symlink("a.0001.exr", work / "in/a.0300.exr");
  work.ok(blur_shot + Words{"--skip-existing"});
  CHECK(work.list("out").size() == frames);
  check_all_whole(work, expected);
}

TEST_CASE("two runs racing for the same names both succeed, and leave whole frames") {
  const Workspace work;
  link_shot(work, 60, 96);
  const pid_t first = work.start(Words{limn_program()} + blur_shot),
              second = work.start(Words{limn_program()} + blur_shot);
  CHECK(work.finish(first).status == 0);
  CHECK(work.finish(second).status == 0);
  CHECK(work.list("out").size() == 60);
  check_all_whole(work, work.ok({"blur", "in/a.0001.exr", "-o", "-"}).out);
}

TEST_CASE("a file-size limit fails the frame in every format, even in its last bytes, and keeps the old file") {
  const Workspace work;
  save_shot(work, {1}, 128);
  for (const std::string format : {"exr", "png", "tif", "jpg", "tga"}) {
    const std::string name = "out/b." + format;
    work.ok({"sobel", "in/a.0001.exr", "-o", name});
    const std::size_t size = work.read(name).size();
    work.write(name, "old");
    const Outcome outcome =
        work.shell(fmt::format("prlimit --fsize={} limn sobel in/a.0001.exr -o {}", size - 1, name));
    CHECK(outcome.status == 3);
    CHECK(outcome.says(name + ": cannot be written: File too large"));
    CHECK(work.read(name) == "old");
  }
  CHECK(work.list("out").size() == 5);
}

TEST_CASE("a full disk fails the frames that do not fit") {
  const Workspace work;
  link_shot(work, 4, 32);
  fs::create_directory(work / "out");
  for (const char* name : {"out/b.0003.exr", "out/b.0004.exr"}) fs::create_symlink("/dev/full", work / name);
  const Outcome outcome = work.limn(blur_shot);
  CHECK(outcome.status == 3);
  CHECK(outcome.says("No space left"));
  CHECK(outcome.says("--frames 3-4"));
  CHECK(work.read("out/b.0002.exr") == work.ok({"blur", "in/a.0001.exr", "-o", "-"}).out);
}

TEST_CASE("a name for an open descriptor adds to what is there") {
  const Workspace work;
  save_shot(work, {1});
  const std::string image = work.ok({"blur", "in/a.0001.exr", "-o", "-"}).out;
  fs::create_symlink("/dev/stdout", work / "link");
  for (const char* name : {"/dev/stdout", "/dev/fd/3", "/proc/self/fd/1", "link"}) {
    const std::string run = fmt::format("limn blur in/a.0001.exr --quiet --format exr -o {} 3>&1", name);
    work.shell(fmt::format("echo before > log; ({0}) >> log; (echo between; {0}; echo after) > other", run));
    CHECK(work.read("log") == "before\n" + image);
    CHECK(work.read("other") == "between\n" + image + "after\n");
  }
}

TEST_CASE("an output that cannot be made is status 3") {
  const Workspace work;
  save_shot(work, {1});
  fs::create_directory(work / "folder.exr");
  work.fails({"blur", "in/a.0001.exr", "-o", "in/a.0001.exr/b.exr"}, 3, {"cannot be written"});
  work.fails({"blur", "in/a.0001.exr", "-o", "folder.exr"}, 3, {"cannot be written"});
}

TEST_CASE("sizes past the limits are refused before memory is set aside" * doctest::skip(sanitized)) {
  const Workspace work;
  const auto limited = [&](const std::string& arguments) {
    return work.shell("ulimit -v 400000; limn " + arguments + " --threads 2");
  };
  const auto check_refused = [](const Outcome& outcome, int status, const std::string& phrase) {
    CHECK_MESSAGE((outcome.status == status && outcome.says(phrase)), outcome.err);
  };
  for (const auto& [width, height] : {std::pair{100000, 100000}, {65537, 1}, {30000, 30000}}) {
    claim_size(work, width, height);
    check_refused(limited("blur huge.exr -o out.exr"), 3, "past the limit");
  }
  claim_size(work, 16384, 16384);
  check_refused(limited("blur huge.exr -o out.exr"), 3, "huge.exr: out of memory");

  TestPart crowded{{0, 0, 1, 1}, {}};
  for (int c = 0; c <= 1024; ++c) crowded.channels.push_back({fmt::format("c{}", c), constant(0)});
  save(work / "crowded.exr", {crowded});
  check_refused(limited("blur crowded.exr -o out.exr"), 3, "1025 channels are past the limit");

  save(work / "named.exr",
       {{{0, 0, 1, 1},
         rgba({constant(0), constant(0), constant(0), constant(0)}, SampleType::float32, "Crypto00."),
         "",
         {text_attribute("cryptomatte/0/name", "Crypto"), text_attribute("cryptomatte/0/manif_file", "names.json")}}});
  work.write("names.json", "");
  fs::resize_file(work / "names.json", 1 << 30);
  check_refused(limited("matte named.exr --select a -o out.exr"), 3, "past the limit");
  check_refused(limited("blur a.#.exr --frames 1-999999999 -o out.#.exr"), 2, "past the limit");
  check_refused(limited("blur huge.exr --sigma 1e6 -o out.exr"), 2, "0 to 10000");
  CHECK_FALSE(work.has("out.exr"));
}

TEST_CASE("500 frames need no more memory than 20" * doctest::skip(sanitized)) {
  const Workspace work;
  link_shot(work, 500, 256);
  const auto kilobytes = [&](const char* frames) {
    const Outcome outcome = work.shell(
        fmt::format("env time -f %M limn blur in/a.####.exr --frames {} --threads 2 --quiet -o out/#.exr", frames));
    REQUIRE(outcome.status == 0);
    return static_cast<double>(limn::to_integer(outcome.err).value());
  };
  // Memory comes in huge pages of 2 MB, of which a busy moment may touch a few more. One plane a frame would be 120 MB.
  CHECK(kilobytes("1-500") < kilobytes("1-20") + 12 * 1024);
}

}  // namespace cli_nothing_lost
