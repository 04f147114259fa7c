// An output never costs a file that no second run could make again.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "tests/support/shot.h"

namespace cli_overwrite {

using namespace limn::test;
namespace fs = std::filesystem;

namespace {

constexpr Box frame{0, 0, 8, 8};

std::vector<TestChannel> channels_named(const Words& names) {
  std::vector<TestChannel> channels;
  for (const std::string& name : names) channels.push_back({name, noise(channels.size())});
  return channels;
}

/// Refused in one line, under --dry-run too, and the file stays as it was.
void check_kept(const Workspace& work, const Words& command, const std::string& file, int status,
                const Words& phrases) {
  const std::string before = work.read(file);
  work.fails(command, status, phrases);
  work.fails(command + Words{"--dry-run"}, status, phrases);
  CHECK(work.read(file) == before);
}

}  // namespace

TEST_CASE("no file that the run reads is its output, under any name, unless --overwrite-input says so") {
  for (const std::string file : {"look.toml", "a.exr", "mask.exr", "names.json", "config.ocio", "curve.spi1d"}) {
    CAPTURE(file);
    const Workspace work;
    std::vector<TestChannel> channels = channels_named({"R", "G", "B"});
    for (const char* letter : {"R", "G", "B", "A"})
      channels.push_back({fmt::format("Crypto00.{}", letter), constant(1)});
    save(
        work / "a.exr",
        {{frame,
          channels,
          "",
          {text_attribute("cryptomatte/0/name", "Crypto"), text_attribute("cryptomatte/0/manif_file", "names.json")}}});
    save(work / "mask.exr", {{frame, channels_named({"Y"})}});
    work.write("names.json", R"({"ball": "3f800000"})");
    work.write("curve.spi1d", "Version 1\nFrom 0 1\nLength 2\nComponents 1\n{\n0\n0.5\n}\n");
    work.write("config.ocio", R"(ocio_profile_version: 1
search_path: .
roles: {scene_linear: plain, default: plain}
displays: {screen: [!<View> {name: Dim, colorspace: dim}]}
colorspaces:
  - !<ColorSpace> {name: plain}
  - !<ColorSpace> {name: dim, from_reference: !<FileTransform> {src: curve.spi1d, interpolation: linear}}
)");
    work.write("look.toml",
               "[[effect]]\ntype = 'blur'\nmask = 'mask.exr'\n[[effect]]\ntype = 'sobel'\nselect = 'b*'\n");
    fs::create_symlink(file, work / "soft");
    fs::create_hard_link(work / file, work / "hard");

    const Words run{"run", "look.toml", "a.exr", "--ocio-config", "config.ocio", "--format", "png"};
    for (const std::string& name : Words{file, "soft", "hard"}) {
      if (name.ends_with(".exr")) continue;  // That contradicts --format.
      check_kept(work, run + Words{"-o", name}, file, 2, {name + " is an input", "--overwrite-input"});
    }
    check_kept(work, run + Words{"--wedge", "blur.mix=0,1", "-o", "soft"}, file, 2, {"is an input"});
    work.ok(run + Words{"-o", "soft", "--overwrite-input"});
    CHECK(work.read(file).starts_with("\x89PNG"));
  }
}

TEST_CASE("a file is replaced only if it holds no pass") {
  struct Case {
    Words channels;
    std::string lost;
  };
  const Case cases[] = {{{"R", "G", "B", "A"}, ""},
                        {{"Y"}, ""},
                        {{"ViewLayer.Combined.R", "ViewLayer.Combined.G", "ViewLayer.Combined.B"}, ""},
                        {{"R", "G", "B", "glow.R", "glow.G", "glow.B", "glow.A"}, ""},
                        {{"R", "G", "B", "Z"}, "Z"},
                        {{"Z"}, "Z"},
                        {{"X", "Y", "Z"}, "XYZ"},
                        {{"R", "G", "B", "N.X", "N.Y", "N.Z"}, "N"},
                        {{"R", "G", "B", "sheen.R", "sheen.G", "sheen.B", "sheen.A"}, "sheen"}};
  const Workspace work;
  save(work / "a.exr", {{frame, channels_named({"R", "G", "B", "A"})}});
  for (const auto& [channels, lost] : cases) {
    const std::string last = channels.back();
    CAPTURE(last);
    save(work / "old.exr", {{frame, channels_named(channels)}});
    Words blur{"blur", "-o", "old.exr", "a.exr"};
    if (!lost.empty()) {
      for (const Words& more : {Words{}, {"--elements"}, {"--keep-passes"}, {"--wedge", "mix=0,1"}})
        check_kept(work, blur + more, "old.exr", 2, {"old.exr holds passes", "such as " + lost});
      blur.emplace_back("--overwrite-input");
    }
    work.ok(blur);
    CHECK(load(work / "old.exr").channels.size() == 4);
  }
}

TEST_CASE("a pass in a part of its own counts, and no command replaces it") {
  const Workspace work;
  save(work / "a.exr", {{frame, channels_named({"R", "G", "B"})}});
  save(work / "old.exr", {{frame, channels_named({"R", "G", "B"}), "rgba"}, {frame, channels_named({"Z"}), "depth"}});
  check_kept(work, {"matte", "a.exr", "--mask", "a.exr:G", "-o", "old.exr"}, "old.exr", 2, {"holds passes"});
  fs::copy_file(work / "a.exr", work / "b.exr");
  work.fails({"compare", "a.exr", "b.exr", "--diff", "old.exr"}, 2, {"holds passes"});
}

TEST_CASE("a run may always replace what the same run wrote") {
  const Workspace work;
  save(work / "a.exr", {{frame, channels_named({"R", "G", "B", "Z", "sheen.R", "sheen.G", "sheen.B"})}});
  work.write("look.toml", "[[effect]]\ntype = 'blur'\nname = 'soften'\n");
  for (const Words& more : {Words{"--elements"}, {}, {"--keep-passes"}, {"--keep-passes", "--elements"}}) {
    for (int again = 0; again < 2; ++again) work.ok(Words{"run", "look.toml", "a.exr", "-o", "b.exr"} + more);
  }
  CHECK(work.shell("limn run look.toml - --keep-passes -o b.exr < a.exr").status == 0);
}

TEST_CASE("one protected frame, anywhere in a shot, stops the run before any frame is written") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    const Workspace work;
    save_shot(work, {1, 2, 3, 4, 5}, 8);
    const std::string name = fmt::format("b.{:04}.exr", 1 + random() % 5), file = "out/" + name;
    const bool read_only = trial % 2 == 0;
    save(work / file, {{frame, channels_named(read_only ? Words{"Y"} : Words{"Y", "Z"})}});
    if (read_only) {
      fs::permissions(work / file, fs::perms::owner_read);
      check_kept(work, blur_shot + Words{"--overwrite-input"}, file, 3, {file, "Permission denied"});
    } else {
      check_kept(work, blur_shot, file, 2, {file, "holds passes"});
    }
    CHECK(work.list("out") == Words{name});
    work.ok(blur_shot + Words{"--skip-existing"});
    CHECK(work.list("out").size() == 5);
  }
}

TEST_CASE("a shot in place is resumed with --frames, because --skip-existing would skip it all") {
  const Workspace work;
  save_shot(work, {1, 2});
  work.ok(blur_shot);
  const Words in_place{"blur", "in/a.####.exr", "--overwrite-input", "-o", "in/a.####.exr"};
  work.ok(in_place + Words{"--frames", "1"});
  check_kept(work, in_place + Words{"--skip-existing"}, "in/a.0002.exr", 2, {"--skip-existing", "--frames"});
  work.ok(in_place + Words{"--frames", "2"});
  for (const char* frame_end : {".0001.exr", ".0002.exr"})
    CHECK(work.read(std::string("in/a") + frame_end) == work.read(std::string("out/b") + frame_end));
}

}  // namespace cli_overwrite
