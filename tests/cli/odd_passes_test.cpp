// Passes that are valid, but not what they seem at first.
#include "tests/cli/pass_files.h"
#include "tests/support/raw_files.h"

namespace cli_odd_passes {

using namespace limn;
using namespace limn::test;

namespace {

constexpr Box square{0, 0, 64, 64};
constexpr int outside_ball = 64 * 64 - 1264;

float distance_out(int x, int y) { return std::hypot(static_cast<float>(x) - 31.5f, static_cast<float>(y) - 31.5f); }
Formula ball(float inside, float outside) {
  return [=](int x, int y) { return distance_out(x, y) < 20 ? inside : outside; };
}

int background(const Workspace& work, const Words& arguments) {
  return inspect(work, arguments)["passes"]["depth"].value("background_pixels", 0);
}

}  // namespace

TEST_CASE("depth as a float in four bytes is read, and suggested") {
  const Workspace work;
  const Formula depth = [](int x, int y) { return distance_out(x, y) < 20 ? 5.3f : 9 + distance_out(x, y) / 300; };
  const auto byte = [&](int place) -> Formula {
    return [=](int x, int y) {
      return static_cast<float>(std::bit_cast<std::uint32_t>(depth(x, y)) >> 8 * place & 255) / 255;
    };
  };
  save(work / "a.exr", {{square, {{"Y", constant(1)}, {"Z", depth}}}});
  work.ok({"ink", "a.exr", "-o", "expected.exr"});
  for (const int red : {0, 2}) {
    const std::string packing = red == 0 ? "float-rgba" : "float-bgra";
    save(work / "z.png", {{square, rgba({byte(red), byte(1), byte(2 - red), byte(3)}, SampleType::uint8)}});
    work.ok({"ink", "a.exr", "--depth", "z.png", "--depth-packing", packing, "-o", "b.exr"});
    CHECK(largest_difference(load(work / "b.exr"), load(work / "expected.exr")) == 0);
    work.fails({"ink", "a.exr", "--depth", "z.png", "-o", "b.exr"}, 3, {"z.png", packing});
    for (const Words& words : {Words{"z.png"}, {"a.exr", "--depth", "z.png"}})
      CHECK(work.ok(Words{"inspect"} + words).out.find("--depth-packing " + packing) != std::string::npos);
  }
  save(work / "z.png", {{square, rgba({noise(1), noise(2), noise(3), constant(1)}, SampleType::uint8)}});
  CHECK(work.ok({"inspect", "z.png"}).out.find("--depth-packing") == std::string::npos);
  work.fails({"ink", "a.exr", "--depth-packing", "float-rgba", "-o", "b.exr"}, 3, {"a.exr", "8-bit"});
}

TEST_CASE("a sky just short of the clip end is background, and a wall there is not") {
  const Workspace work;
  const auto with = [&](const std::vector<TestChannel>& more) {
    TestPart part{square, {{"Y", constant(1)}, {"Z", ball(10, 99.9977f)}}};
    part.channels.insert(part.channels.end(), more.begin(), more.end());
    save(work / "a.exr", {part});
    return background(work, {"a.exr"});
  };
  CHECK(with({}) == 0);
  CHECK(background(work, {"a.exr", "--far", "100"}) == outside_ball);
  CHECK(background(work, {"a.exr", "--far", "110"}) == 0);
  CHECK(with({{"N.X", constant(0)}, {"N.Y", constant(0)}, {"N.Z", ball(1, 0)}}) == outside_ball);
  CHECK(with({{"N.X", constant(0)}, {"N.Y", constant(0)}, {"N.Z", constant(1)}, {"id", ball(1, 0)}}) == 0);
  CHECK(with({{"id", ball(1, 0)}}) == outside_ball);
  CHECK(with({{"id", ball(1, 2)}}) == 0);
  CHECK(with({{"id", constant(0)}}) == 0);
  CHECK(with({{"Crypto00.r", ball(bits(cryptomatte_id("Ball")), 0)}, {"Crypto00.g", ball(1, 0)}}) == outside_ball);
}

TEST_CASE("one bad number in a Cryptomatte costs one pixel") {
  const Workspace work;
  for (const float bad : {NAN, INFINITY}) {
    TestPart part = cryptomatte_part("CryptoObject", {"Floor", "Ball"});
    Formula& ids = part.channels[4].formula;
    ids = [=, whole = ids](int x, int y) { return x == 0 && y == 0 ? bad : whole(x, y); };
    save(work / "a.exr", {part});
    CHECK(covered(work, {"a.exr", "--select", "Floor"}) == 13);
  }
}

TEST_CASE("ink's default sources leave out a filtered ID pass, and Karma's faces") {
  const Workspace work;
  const auto inked = [&](const std::vector<TestChannel>& channels, const Words& flags, bool left_out) {
    save(work / "a.exr", {{square, channels}});
    CHECK(work.ok(Words{"ink", "a.exr", "--isolate", "-o", "b.exr"} + flags).says("left out") == left_out);
    return load(work / "b.exr").sum("A");
  };
  const TestChannel beauty{"Y", constant(1)}, depth{"Z", ball(10, 1e10f)},
      filtered{"id", [](int x, int y) { return ball(7 + noise(1)(x, y), 0)(x, y); }},
      faces{"element.id", [](int x, int y) { return ball(static_cast<float>(1 + (x >> 3) + 8 * (y >> 3)), -1)(x, y); }};
  const double clean = inked({beauty, depth}, {}, false);
  CHECK(inked({beauty, depth, filtered}, {}, true) == clean);
  CHECK(inked({beauty, depth, filtered}, {"--sources", "objects"}, false) != clean);
  CHECK(inked({beauty, depth, faces}, {}, false) == clean);
  CHECK(inked({beauty, depth, faces}, {"--id", ":element"}, false) > 2 * clean);
}

TEST_CASE("compare sees 64-bit floats, and every page") {
  const Workspace work;
  const auto page = [](double value) {
    return TiffPage{packed_bits({std::bit_cast<std::uint64_t>(value)}, 64),
                    {{256, {1}}, {257, {1}}, {258, {64}}, {262, {1}}, {339, {3}}}};
  };
  work.write("black.tif", tiff_file({page(0)}));
  work.write("white.tif", tiff_file({page(1)}));
  work.write("black-black.tif", tiff_file({page(0), page(0)}));
  work.write("black-white.tif", tiff_file({page(0), page(1)}));
  CHECK(work.limn({"compare", "black.tif", "white.tif"}).status == 1);
  CHECK(work.limn({"compare", "black-black.tif", "black.tif"}).status == 1);
  CHECK(work.limn({"compare", "black-white.tif", "black-white.tif"}).status == 0);
  const Outcome outcome =
      work.limn({"compare", "black-black.tif", "black-white.tif", "--html", "r.html", "--max-flip", "0.1"});
  CHECK(outcome.status == 1);
  CHECK(outcome.out.find("page2") != std::string::npos);
  const std::string animation = source_file("tests/data/formats/frames.png");
  work.fails({"compare", animation, "black.tif"}, 3, {"frames.png", "several pictures"});
}

TEST_CASE("a date is no frame number") {
  const Workspace work;
  work.write("fade.toml", "version = 1\n[[effect]]\ntype = 'sobel'\nmix = {1 = 0, 2 = 1}\n");
  const auto run = [&](const std::string& name) {
    save(work / name, {{square, rgba({ball(1, 0), ball(1, 0), ball(1, 0)})}});
    return Words{"run", "fade.toml", name, "-o", "b.exr"};
  };
  for (const std::string name : {"shot.0001_20260101.exr", "shot.0001_2026-01-01.exr", "shot.0001_20260101T153000.exr",
                                 "shot_20260101.0001.exr", "shot_20260101_000001.exr"}) {
    work.ok(run(name));
    CHECK_MESSAGE(largest_difference(load(work / "b.exr"), load(work / name)) == 0, name);
  }
  work.fails(run("shot_20260101.exr"), 2, {"--frames"});
}

}  // namespace cli_odd_passes
