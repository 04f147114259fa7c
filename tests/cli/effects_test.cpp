// What holds for every effect. tests/shaders holds them to the shaders' own pictures.
#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>

#include "core/effects/all.h"
#include "kernels/filter/resample.h"
#include "tests/support/program.h"
#include "tests/support/scene.h"

namespace cli_effects {

using namespace limn::test;

namespace {

const std::string stage = source_file("examples/renders/stage.0001.exr");
const Words as_float{"--type", "float"};

const std::vector<Words> looks{{"sobel", "--size", "1.3"},
                               {"edges"},
                               {"rim", "--select", "Suzanne"},
                               {"glow", "--select", "Ring", "--scale", "1.2", "--occlusion"},
                               {"glow", "--threshold", "0.5", "--radius", "60"},
                               {"highlight", "--select", "Suzanne"},
                               {"blur"},
                               {"blur", "--sigma", "6", "--select", "Crate"},
                               {"glass", "--select", "Pane", "--clip", "0.1,100"},
                               {"outline", "--select", "*", "--world-width", "0.04"},
                               {"ink"},
                               {"ink", "--wobble", "2", "--overshoot", "6", "--grain", "0.5"},
                               {"shade", "--light-angle", "30"},
                               {"hatch", "--style", "dots", "--anchor", "object", "--wobble", "1"},
                               {"over", "--select", "Suzanne", "--behind", "0,0,1", "--light-wrap", "9"}};

Image result(const Workspace& work, const Words& look, const std::string& input, const Words& more = {}) {
  work.ok(look + Words{input, "-o", "out.exr"} + as_float + more);
  return load(work / "out.exr");
}

Image unchanged(const Workspace& work, const std::string& input) { return result(work, {"blur", "--mix", "0"}, input); }

float largest_error(const Image& image, auto expected) {
  float largest = 0;
  for (const auto& entry : image.channels) {
    const std::string& name = entry.first;
    largest = std::max(
        largest,
        largest_difference(entry.second, draw(image.layout.data, [&](int x, int y) { return expected(name, x, y); })));
  }
  return largest;
}

}  // namespace

TEST_CASE("the looks cover every effect") {
  for (const limn::EffectType& type : limn::effect_types()) {
    if (limn::depends_on_file(type)) continue;
    CHECK_MESSAGE(std::any_of(looks.begin(), looks.end(), [&](const Words& look) { return look[0] == type.name; }),
                  type.name);
  }
}

TEST_CASE("the bytes are the same for any threads, instruction set and C library maths") {
  const Workspace work;
  for (const Words& look : looks) {
    INFO(fmt::format("{}", fmt::join(look, " ")));
    const Words command = Words{limn_program()} + look + Words{stage, "-o", "-"} + as_float;
    const std::string usual = work.finish(work.start(command)).out;
    REQUIRE(usual.size() > 1000);
    for (const Words& variant : {Words{"LIMN_SIMD=scalar", "1"},
                                 {"LIMN_SIMD=sse4", "3"},
                                 {"LIMN_SIMD=avx2", "7"},
                                 {"GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2", "2"}}) {
      CHECK_MESSAGE(
          (work.finish(work.start(Words{"env", variant[0]} + command + Words{"--threads", variant[1]})).out == usual),
          variant[0]);
    }
  }
}

TEST_CASE("--mix goes from the input to the full effect") {
  const Workspace work;
  const Image input = unchanged(work, stage);
  for (const Words& look : looks) {
    INFO(fmt::format("{}", fmt::join(look, " ")));
    const Image full = result(work, look, stage);
    CHECK(largest_difference(full, input) > 0.05);
    CHECK(largest_difference(result(work, look, stage, {"--mix", "0"}), input) == 0);
    CHECK(largest_error(result(work, look, stage, {"--mix", "0.25"}),
                        [&](auto& c, int x, int y) { return 0.75f * input(c, x, y) + 0.25f * full(c, x, y); }) < 1e-5);
  }
}

TEST_CASE("an isolated element laid over the input gives the normal result") {
  const Workspace work;
  const Image input = unchanged(work, stage);
  for (Words look : looks) {
    if (look[0] == "glow" && look[1] == "--select") continue;  // It dims each channel by a different amount.
    if (look[0] == "outline") look[2] = "Suzanne";
    INFO(fmt::format("{}", fmt::join(look, " ")));
    const Image element = result(work, look, stage, {"--isolate"});
    CHECK(largest_error(result(work, look, stage), [&](auto& c, int x, int y) {
            return element(c, x, y) + input(c, x, y) * (1 - element("A", x, y));
          }) < 1e-4);
  }
}

TEST_CASE("zero strength changes nothing") {
  const Workspace work;
  const Image input = unchanged(work, stage);
  for (const Words& look : {Words{"rim", "--select", "1", "--strength", "0"},
                            {"glow", "--select", "1", "--strength", "0"},
                            {"highlight", "--select", "1", "--intensity", "0"},
                            {"outline", "--select", "1", "--width", "0"},
                            {"ink", "--width", "0"},
                            {"blur", "--sigma", "0"},
                            {"sobel", "--size", "0"},
                            {"edges", "--distance", "0"},
                            {"ink", "--color", "1,0,0,0"},
                            {"rim", "--select", "Gem"},
                            {"glow", "--select", "Gem", "--radius", "99"},
                            {"highlight", "--select", "Gem"},
                            {"glass", "--select", "Gem"},
                            {"outline", "--select", "Gem"},
                            {"sobel", "--select", "Gem"},
                            {"edges", "--select", "Gem"},
                            {"ink", "--select", "Gem"}}) {
    CHECK_MESSAGE(largest_difference(result(work, look, stage), input) == 0, fmt::format("{}", fmt::join(look, " ")));
  }
}

TEST_CASE("at random sizes and settings a constant stays constant, and a blur keeps its energy") {
  const Workspace work;
  std::mt19937 random(1);
  const auto some = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  for (int round = 0; round < 6; ++round) {
    const Box box{some(-9, 0), some(-9, 0), round == 0 ? 1 : some(1, 70), round == 0 ? 1 : some(1, 70)};
    TestPart flat{box, rgba({constant(0.2f), constant(0.4f), constant(3), constant(0.8f)})};
    flat.channels.insert(flat.channels.end(), {{"Z", constant(5)},
                                               {"id", constant(1)},
                                               {"N.X", constant(0.6f)},
                                               {"N.Y", constant(0)},
                                               {"N.Z", constant(0.8f)}});
    save(work / "flat.exr", {flat});
    const std::string size = fmt::format("{}.{}", some(0, 9), some(0, 9)), divisor = std::to_string(some(1, 9));
    const Image input = unchanged(work, "flat.exr");
    for (const Words& look :
         {Words{"sobel", "--size", size},
          {"edges", "--distance", size},
          {"ink"},
          {"outline", "--select", "1"},
          {"highlight", "--select", "1"},
          {"rim", "--select", "1", "--downsample", divisor, "--offset", "0.3,-1"},
          {"blur", "--select", "1", "--sigma", size},
          {"glass", "--select", "1", "--normal-space", "view", "--downsample", divisor, "--spread", size}}) {
      CHECK_MESSAGE(largest_difference(result(work, look, "flat.exr"), input) < 1e-5,
                    fmt::format("{}", fmt::join(look, " ")));
    }
    const Formula spot = [seed = some(1, 99)](int x, int y) { return disc(120, 120, 9)(x, y) * noise(seed)(x, y); };
    save(work / "spot.exr", {{{0, 0, 240, 240}, rgba({spot, spot, spot, spot})}});
    for (const Words& look :
         {Words{"blur", "--sigma", size}, {"blur", "--spread", size, "--downsample", std::to_string(some(1, 6))}}) {
      CHECK(result(work, look, "spot.exr").sum("G") == doctest::Approx(load(work / "spot.exr").sum("G")).epsilon(1e-3));
    }
  }
}

TEST_CASE("with --reference-height, a frame twice the size looks the same") {
  const Workspace work;
  Diorama scene{{{Solid::Shape::ball, {0, 0, 1}, {1}, {0.9f, 0.4f, 0.1f}}}};
  for (const int factor : {1, 2}) {
    scene.width = 192 * factor;
    scene.height = 128 * factor;
    save(work / fmt::format("{}.exr", factor), {scene.render()});
  }
  for (const Words& look : {Words{"rim", "--select", "2"},
                            {"glow", "--select", "2"},
                            {"glow", "--select", "2", "--radius", "20"},
                            {"highlight", "--select", "2"},
                            {"blur"},
                            {"blur", "--sigma", "4"},
                            {"glass", "--select", "2"},
                            {"outline", "--select", "2", "--width", "6"},
                            {"ink", "--width", "5"},
                            {"edges", "--distance", "3"},
                            {"sobel", "--size", "3"}}) {
    const Image small = result(work, look, "1.exr");
    const auto mean_error = [&](const Words& more) {
      const Image large = result(work, look, "2.exr", more);
      const Plane halved =
          resample(large.channels.at("R").view(), limn::kernels::Filter::area, {{2, 0}, {2, 0}}, small.layout.data);
      double sum = 0;
      for (int i = 0; i < 192 * 128; ++i) sum += std::abs(*halved.at(i % 192, i / 192) - small("R", i % 192, i / 192));
      return sum / (192 * 128);
    };
    CHECK_MESSAGE(mean_error({"--reference-height", "128"}) < 0.4 * mean_error({}),
                  fmt::format("{}", fmt::join(look, " ")));
  }
}

TEST_CASE("a bad number gives one line that names its flag, and no file") {
  const Workspace work;
  for (const char* bad : {"nan", "-1", "1e30", "inf", "1,5", "two", ""}) {
    for (const Words& look : {Words{"sobel", "--size"},
                              {"blur", "--sigma"},
                              {"blur", "--iterations"},
                              {"ink", "--width"},
                              {"glow", "--threshold"},
                              {"edges", "--mix"},
                              {"ink", "--color"}}) {
      work.fails(look + Words{bad, stage, "-o", "out.exr"}, 2, {look[1]});
    }
  }
  work.fails({"glow", stage, "--select", "1", "--pass-gain", "50", "--iterations", "50", "-o", "out.exr"}, 2,
             {"--pass-gain"});
  work.fails({"outline", stage, "--select", "1", "--width", "2", "--world-width", "1", "-o", "out.exr"}, 2,
             {"--width", "world-width"});
  work.fails({"rim", stage, "-o", "out.exr"}, 2, {"--select"});
  work.fails({"rim", stage, "--selct", "1", "-o", "out.exr"}, 2, {"--select"});
  work.fails({"rim", stage, "-o", "out.exr", "--color"}, 2, {"--color needs a value"});
  work.fails({"ink", stage, "--isolate", "-o", "out.jpg"}, 2, {"--isolate", "alpha"});
  work.fails({"rimm", stage}, 2, {"'rim'"});
  work.fails({"blur", stage}, 2, {"-o OUTPUT"});
  work.fails({"blur", stage, stage, "-o", "out.exr"}, 2, {"####"});
  CHECK(work.list(".").empty());
}

TEST_CASE("a missing pass is named, with the flag that supplies it") {
  const Workspace work;
  save(work / "plain.exr", {{{0, 0, 8, 8}, rgba({noise(1), noise(2), noise(3)})}});
  const Words files{"plain.exr", "-o", "out.exr"};
  work.fails(Words{"edges"} + files, 3, {"plain.exr", "--depth"});
  work.fails(Words{"ink"} + files, 3, {"plain.exr", "--id"});
  work.fails(Words{"ink", "--sources", "creases", "--depth", "plain.exr"} + files, 3, {"--normal"});
  work.fails(Words{"glass", "--mask", "plain.exr"} + files, 3, {"--normal"});
  work.fails(Words{"outline", "--mask", "plain.exr", "--world-width", "1"} + files, 3, {"--depth"});
  work.fails(Words{"rim", "--mask", stage} + files, 3, {"480x270", "8x8", "--mask"});
  work.fails(Words{"rim", "--id", stage, "--select", "Suzanne"} + files, 3, {"480x270", "--id"});
  CHECK_FALSE(work.has("out.exr"));
  CHECK(work.ok(Words{"edges", "--depth", "plain.exr"} + files).says("only depth"));
}

}  // namespace cli_effects
