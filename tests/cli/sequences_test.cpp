#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "tests/support/shot.h"

namespace cli_sequences {

using namespace limn::test;

TEST_CASE("a sequence gives what its frames give alone, with a pattern in a pass too") {
  const Workspace work;
  save_shot(work, {-1, 0, 1, 4});
  const Outcome outcome = work.ok({"glow", "in/a.#.exr", "--mask", "in/a.%04d.exr:G", "-o", "deep/er/b_#.exr"});
  CHECK(work.list("deep/er") == Words{"b_-001.exr", "b_0000.exr", "b_0001.exr", "b_0004.exr"});
  CHECK(outcome.says("frames 2-3 are missing"));
  CHECK(outcome.err.ends_with("Progress: 0%\nProgress: 25%\nProgress: 50%\nProgress: 75%\nProgress: 100%\n"));
  CHECK(outcome.out.empty());
  work.ok({"glow", "in/a.0004.exr", "--mask", ":G", "-o", "alone.exr"});
  CHECK((work.read("alone.exr") == work.read("deep/er/b_0004.exr")));
  CHECK(work.ok(blur_shot + Words{"--quiet", "--frames", "-1-1x2"}).err.empty());
  CHECK(work.list("out") == Words{"b.-001.exr", "b.0001.exr"});
}

TEST_CASE("chunks share the frames, and a spare chunk has nothing to do") {
  const Workspace work;
  save_shot(work, {1, 2, 3, 4, 5});
  work.ok(blur_shot + Words{"--chunk", "1/9"});
  CHECK_FALSE(work.has("out"));
  work.ok(blur_shot + Words{"--chunk", "2/2"});
  CHECK(work.list("out") == Words{"b.0003.exr", "b.0004.exr", "b.0005.exr"});
}

TEST_CASE("a missing, cut-short or half-written frame fails alone") {
  const Workspace work;
  save_shot(work, {1, 2, 3, 5, 6, 7});
  const std::string whole = work.read("in/a.0002.exr");
  work.write("in/a.0002.exr", whole.substr(0, whole.size() - 1));
  work.write("in/a.0003.exr", whole.substr(0, whole.size() / 2) + std::string(whole.size() / 2 + 1, '\0'));
  work.write("in/a.0006.exr", "");
  const Outcome outcome = work.limn(blur_shot + Words{"--frames", "1-7", "--json"});
  CHECK(outcome.status == 3);
  CHECK(outcome.err.ends_with("4 of 7 frames failed: --frames 2-4,6\n"));
  CHECK(work.list("out") == Words{"b.0001.exr", "b.0005.exr", "b.0007.exr"});
  const auto lines = limn::split(limn::trim(outcome.out), '\n');
  REQUIRE(lines.size() == 7);
  const auto first = nlohmann::json::parse(lines[0]), fourth = nlohmann::json::parse(lines[3]);
  CHECK((first["frame"] == 1 && first["status"] == "written" && first["output"] == "out/b.0001.exr" &&
         first["error"].is_null()));
  for (const char* stage : {"read", "effects", "write"}) CHECK(first["seconds"][stage].get<double>() > 0);
  CHECK(fourth["status"] == "failed");
  CHECK(fourth["error"].get<std::string>().find("in/a.0004.exr") != std::string::npos);

  std::filesystem::remove_all(work / "out");
  CHECK(work.limn(blur_shot + Words{"--fail-fast"}).err.ends_with("4 were not tried: --frames 2-3,5-7\n"));
  CHECK(work.list("out") == Words{"b.0001.exr"});
}

TEST_CASE("--skip-existing and --dry-run write nothing that is there, or at all") {
  const Workspace work;
  save_shot(work, {1, 2, 3});
  work.write("out/b.0001.exr", "mine");
  work.write("out/b.0002.exr", "");
  CHECK(work.ok(blur_shot + Words{"--dry-run", "--skip-existing"}).out ==
        "in/a.0002.exr -> out/b.0002.exr\nin/a.0003.exr -> out/b.0003.exr\n");
  CHECK_FALSE(work.has("out/b.0003.exr"));
  CHECK(work.ok(blur_shot + Words{"--skip-existing", "--json"}).out.find("\"skipped\"") != std::string::npos);
  CHECK(work.read("out/b.0001.exr") == "mine");
  CHECK(load(work / "out/b.0002.exr").layout.data.width() == 24);
}

TEST_CASE("a warning is given once, not once a frame") {
  const Workspace work;
  const Outcome outcome =
      work.ok({"glow", source_file("examples/renders/stage.####.exr"), "--select", "99", "-o", "out/####.exr"});
  CHECK(outcome.says("index 99"));
  CHECK(outcome.err.find("warning") == outcome.err.rfind("warning"));
}

TEST_CASE("outputs that would lose something are usage errors") {
  const Workspace work;
  save_shot(work, {1, 2});
  const std::string original = work.read("in/a.0002.exr");
  std::filesystem::create_directory_symlink("in", work / "link");
  work.fails({"blur", "in/a.####.exr", "-o", "one.exr"}, 2, {"####"});
  work.fails({"blur", "in/a.####.exr", "-o", "-"}, 2, {"--format png"});
  work.fails({"blur", "in/a.0001.exr", "-o", "b.####.exr"}, 2, {"one file"});
  work.fails({"blur", "in/a.0001.exr", "--frames", "1", "-o", "b.exr"}, 2, {"--frames"});
  work.fails({"blur", "in/a.####.exr", "-o", "link/a.#.exr"}, 2, {"--overwrite-input"});
  work.fails({"blur", "in/a.####.exr", "--frames", "1", "-o", "in/a.0002.exr"}, 2, {"--overwrite-input"});
  work.fails({"glow", "in/a.0001.exr", "--mask", "in/a.0002.exr:G", "-o", "./in/a.0002.exr"}, 2, {"--overwrite-input"});
  work.fails({"blur", "in/b.####.exr", "-o", "b.####.exr"}, 3, {"no frames"});
  CHECK((work.read("in/a.0002.exr") == original));
  work.ok({"blur", "in/a.####.exr", "--overwrite-input", "-o", "in/a.####.exr"});
  CHECK((work.read("in/a.0002.exr") != original));
}

TEST_CASE("pipes carry frames to and from oiiotool and ffmpeg" * doctest::skip(lacks_oiiotool())) {
  const Workspace work;
  save_shot(work, {1, 2, 3}, 32);
  work.ok({"blur", "in/a.0001.exr", "-o", "file.png"});
  const Outcome outcome = work.shell(R"(
    oiiotool in/a.0001.exr --compression piz -o piz.exr
    cat piz.exr | limn blur - --mix 0 -o - | limn blur - --format png -o - | limn blur - --mix 0 -o piped.png
    oiiotool piped.png file.png --diff > /dev/null
    limn blur in/a.####.exr --format png -o - | ffmpeg -v error -f image2pipe -i - -pix_fmt yuv420p shot.mp4
    ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 shot.mp4)");
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(outcome.out == "3\n");
  CHECK(work.shell("head -c 99 in/a.0001.exr | limn blur - -o cut.exr").status == 3);
  CHECK(work.shell("limn blur in/a.0001.exr -o - > /dev/full").says("No space left"));
}

TEST_CASE("a terminal gets a bar with the rate and the time left") {
  const Workspace work;
  save_shot(work, {1, 2});
  const std::string screen = work.shell("script -qec 'limn blur in/a.#.exr -o out/#.exr' /dev/null").out;
  for (const char* part : {"[============            ]  50%  1/2", "frames/s", "left"})
    CHECK_MESSAGE(screen.find(part) != std::string::npos, screen);
  CHECK(screen.find("Progress:") == std::string::npos);
}

}  // namespace cli_sequences
