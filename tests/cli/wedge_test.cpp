#include <doctest/doctest.h>

#include "tests/support/shot.h"

namespace cli_wedge {

using namespace limn::test;

namespace {

const std::string stage = source_file("examples/renders/stage.0001.exr");
const Box detail{100, 40, 320, 140};
const Words crop{"--crop", "100,40,220,100"};
constexpr int margin = 8, line = 22;

/// Whether the sheet has that part of the picture at (left, top), to the bit.
bool shows(const Image& sheet, int left, int top, const Image& picture) {
  for (const auto& [channel, plane] : picture.channels) {
    for (int y = 0; y < detail.height(); ++y) {
      for (int x = 0; x < detail.width(); ++x) {
        if (sheet.channels.at(channel).row(top + y)[left + x] != plane.row(detail.y0 + y)[detail.x0 + x]) return false;
      }
    }
  }
  return true;
}

std::vector<float> label(const Image& sheet, int left, int top) {
  std::vector<float> pixels;
  for (int i = 0; i < line * detail.width(); ++i)
    pixels.push_back(sheet("G", left + i % detail.width(), top + i / detail.width()));
  return pixels;
}

}  // namespace

TEST_CASE("two wedges make a labelled grid of the pictures that --set gives") {
  const Workspace work;
  work.write("look.toml", "[[effect]]\ntype = 'ink'\nwidth = { 1 = 9 }\n[output]\ntype = 'uint16'\n");
  work.ok(Words{"run", "look.toml", stage, "--wedge", "ink.width=1,2,4", "--wedge", "ink.color=1,0,0;#00f", "-o",
                "sheet.png"} +
          crop);
  const Image sheet = load(work / "sheet.png");
  const int across = detail.width() + margin, down = detail.height() + 2 * line + margin;
  REQUIRE(sheet.layout.data == Box{0, 0, 3 * across + margin, 2 * down + margin});

  work.ok({"run", "look.toml", stage, "--set", "ink.width=4", "--set", "ink.color=1,0,0", "-o", "a.png"});
  work.ok({"run", "look.toml", stage, "--set", "ink.width=2", "--set", "ink.color=#00f", "-o", "b.png"});
  CHECK(shows(sheet, margin + 2 * across, margin, load(work / "a.png")));
  CHECK(shows(sheet, margin + across, margin + down, load(work / "b.png")));
  CHECK_FALSE(shows(sheet, margin, margin, load(work / "a.png")));

  const int under = margin + detail.height();
  CHECK(label(sheet, margin, under) == label(sheet, margin, under + down));
  CHECK(label(sheet, margin, under) != label(sheet, margin + across, under));
  CHECK(label(sheet, margin, under + line) != label(sheet, margin, under + line + down));
}

TEST_CASE("on one effect a wedge overrides its flag, and a crop alone has no margin") {
  const Workspace work;
  const Words glow{"glow", stage, "--select", "Suzanne", "--strength", "2"};
  work.ok(glow + Words{"-o", "whole.exr"});
  work.ok(glow + crop + Words{"-o", "crop.exr"});
  work.ok(glow + crop + Words{"--wedge", "strength=0,2", "-o", "sheet.exr"});
  const Image whole = load(work / "whole.exr"), cropped = load(work / "crop.exr"), sheet = load(work / "sheet.exr");
  REQUIRE(cropped.layout.data == Box{0, 0, detail.width(), detail.height()});
  CHECK(shows(cropped, 0, 0, whole));
  CHECK_FALSE(shows(sheet, margin, margin, whole));
  CHECK(shows(sheet, 2 * margin + detail.width(), margin, whole));
}

TEST_CASE("a wrong wedge or crop is refused, and nothing is written") {
  const Workspace work;
  save_shot(work, {1, 2});
  work.write("look.toml", "[[effect]]\ntype = 'blur'\n");
  const Words ink{"ink", stage, "-o", "out.png"}, run{"run", "look.toml", "in/a.####.exr", "-o", "out.png"};
  work.fails(ink + Words{"--wedge", "width=1,wide"}, 2, {"--wedge width", "'wide'"});
  work.fails(ink + Words{"--wedge", "widht=1,2"}, 2, {"--wedge widht", "'width'"});
  work.fails(ink + Words{"--wedge", "width"}, 2, {"KEY=A,B,C"});
  work.fails(ink + Words{"--wedge", "width=1", "--wedge", "mix=1", "--wedge", "color=#000"}, 2, {"two for a grid"});
  work.fails(ink + Words{"--crop", "0,0,5000,10"}, 2, {"outside the frame"});
  work.fails(ink + Words{"--wedge", "width=1,2,3", "--memory", "2M"}, 2, {"needs --memory", "--crop"});
  work.fails(ink + Words{"--crop", "0,0,0,10"}, 2, {"X,Y,WIDTH,HEIGHT"});
  work.fails(ink + crop + Words{"--keep-passes"}, 2, {"--keep-passes does not apply"});
  work.fails(run + Words{"--wedge", "mix=0,1"}, 2, {"blur.mix"});
  work.fails(run + Words{"--wedge", "blur.mix=0,1"}, 2, {"one frame", "--frames"});
  work.fails({"blur", "in/a.0001.exr", "--crop", "0,0,4,4", "-o", "in/a.0001.exr"}, 2, {"is an input"});
  work.ok(run + Words{"--wedge", "blur.mix=0,1", "--frames", "2", "--dry-run"});
  CHECK_FALSE(work.has("out.png"));
}

}  // namespace cli_wedge
