// What finishes a look: shade, hatch, the drawn line, a lens's glow, over, and the small steps of a delivery.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>

#include "tests/support/program.h"
#include "tests/support/scene.h"

namespace cli_finish {

using namespace limn::test;

namespace {

using limn::test::operator+;  // NOLINT(misc-unused-using-decls): the one below would hide it.
using Channels = std::vector<TestChannel>;

Channels grey(const Formula& value, const std::string& prefix = "") {
  return rgba({value, value, value}, SampleType::float32, prefix);
}

Channels operator+(Channels first, const Channels& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Formula inside(const Box& box, float value = 1, float outside = 0) {
  return [=](int x, int y) { return box.contains(x, y) ? value : outside; };
}

double mean(const Image& image, const std::string& channel, const Box& box) {
  double sum = 0;
  for (int i = 0; i < box.area(); ++i) sum += image(channel, box.x0 + i % box.width(), box.y0 + i / box.width());
  return sum / static_cast<double>(box.area());
}

/// The largest difference between the first's box and the same box of the second, moved to the right.
float moved_difference(const Image& first, const Image& second, const Box& box, int by) {
  return largest_difference(draw(box, [&](int x, int y) { return first("A", x, y); }),
                            draw(box, [&](int x, int y) { return second("A", x + by, y); }));
}

struct Bench {
  Workspace work;

  void frame(const Box& box, const Channels& channels, const std::string& name = "a.exr") const {
    save(work / name, {{box, channels}});
  }
  Image run(const Words& words, const std::string& input = "a.exr") const {
    work.ok(words + Words{input, "--type", "float", "-o", "out.exr", "--overwrite-input"});
    return load(work / "out.exr");
  }
  /// Two surfaces that meet between rows 31 and 32, and have moved that far to the right.
  void ledge(const std::string& name, int moved) const {
    const Box near{0, 32, 256, 64};
    frame({0, 0, 256, 64},
          grey(constant(0.3f)) + Channels{{"id", inside(near, 2, 1)},
                                          {"Z", inside(near, 5, 9)},
                                          {"P.X", [=](int x, int) { return static_cast<float>(x - moved) / 100; }},
                                          {"P.Y", [](int, int y) { return static_cast<float>(-y) / 100; }},
                                          {"P.Z", inside(near, -5, -9)}},
          name);
  }
  void tile(const Box& box, const std::string& name = "a.exr") const {
    frame({0, 0, 128, 128}, grey(constant(0.3f)) + Channels{{"id", inside(box)}}, name);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Bench,
                  "shade keeps paint and a cast shadow, drops noise, and spares glass and lamps at any exposure") {
  const Box glass{0, 50, 20, 64}, lamp{80, 56, 88, 62};
  const Formula albedo = [=](int x, int y) { return glass.contains(x, y) ? 0 : y / 8 % 2 == 0 ? 0.6f : 0.3f; };
  for (const float exposure : {1.0f, 0.02f}) {
    const Formula light = [=](int x, int y) { return exposure * (x < 48 ? 0.3f : 1) * (0.7f + 0.6f * noise(1)(x, y)); };
    const Formula seen = [=](int x, int y) {
      return glass.contains(x, y) || lamp.contains(x, y) ? 5 * exposure : albedo(x, y) * light(x, y);
    };
    for (const Channels& more : {Channels(), grey(light, "DiffDir.")}) {
      frame({0, 0, 96, 64}, grey(seen) + grey(albedo, "DiffCol.") + more);
      const Image cel = run({"shade", "--shadow-color", "0.5,0.5,0.5"});
      const float full = cel("G", 70, 2) / 0.6f;
      CHECK(full / exposure == doctest::Approx(1.1).epsilon(0.1));
      for (const Box& box : {Box{0, 0, 45, 46}, Box{51, 0, 96, 46}}) {
        const auto off = [&](int x, int y) { return cel("G", x, y) / full - albedo(x, y) * (x < 48 ? 0.5f : 1); };
        CHECK(largest_difference(draw(box, off), Plane(box, 0.0f)) < 1e-4);
      }
      CHECK(cel("G", 10, 58) == 5 * exposure);
      CHECK(cel("G", 84, 58) == 5 * exposure);
    }
  }
}

TEST_CASE_FIXTURE(Bench, "shade adds no grain to a blurred horizon, whose depth is one sample a pixel") {
  const Formula ground = [](int, int y) { return std::clamp(static_cast<float>(y - 16) / 32, 0.0f, 1.0f); };
  const Formula z = [=](int x, int y) { return noise(2)(x, y) < ground(x, y) ? 10 : 1e10f; };
  const Formula seen = [=](int x, int y) { return 0.5f - 0.2f * ground(x, y); };
  frame({0, 0, 96, 64},
        grey(seen) + grey([=](int x, int y) { return 0.3f * ground(x, y); }, "DiffCol.") + Channels{{"Z", z}});
  const Image cel = run({"shade"});
  const Box box{0, 0, 95, 64};
  CHECK(largest_difference(draw(box, [&](int x, int y) { return cel("G", x + 1, y) - cel("G", x, y); }),
                           Plane(box, 0.0f)) < 0.03);
  CHECK(cel("G", 40, 15) == 0.5f);
}

TEST_CASE_FIXTURE(Bench, "without an albedo pass, shade flattens a wall and spares a window") {
  const Box wall{0, 0, 40, 64}, window{40, 0, 80, 64};
  const auto in_either = [=](int x, int y) { return wall.contains(x, y) || window.contains(x, y); };
  const Formula seen = [=](int x, int y) {
    const float uneven = 0.2f + 0.001f * static_cast<float>(y);
    return wall.contains(x, y) || (window.contains(x, y) && y >= 32) ? uneven : 0.7f;
  };
  frame({0, 0, 96, 64},
        grey(seen) + Channels{{"Z", [=](int x, int y) { return in_either(x, y) ? 5 : 1e10f; }},
                              {"ID", [=](int x, int y) { return in_either(x, y) ? 1.0f + (x >= 40) : 0; }},
                              {"N.X", constant(0)},
                              {"N.Y", constant(0)},
                              {"N.Z", constant(1)}});
  const Image cel = run({"shade"});
  CHECK(std::abs(cel("G", 20, 5) - cel("G", 20, 58)) < 0.005);
  for (const int y : {5, 40, 58}) CHECK(cel("G", 60, y) == seen(60, y));
}

TEST_CASE_FIXTURE(Bench, "shade's guess survives a pixel that is as bright as a float can be") {
  const Formula one_pixel = inside({30, 20, 31, 21});
  for (const float alpha : {1.0f, 1e-10f}) {
    frame({0, 0, 64, 48}, grey([=](int x, int y) { return one_pixel(x, y) > 0 ? 1e37f : 0.5f; }) +
                              Channels{{"A", [=](int x, int y) { return one_pixel(x, y) > 0 ? alpha : 1; }}});
    const Image cel = run({"shade"});
    CHECK(cel("G", 5, 5) == doctest::Approx(0.5).epsilon(0.01));
    CHECK(std::isfinite(cel.sum("G")));
  }
}

TEST_CASE_FIXTURE(Bench, "shade's own light needs only normals, and its tones and thresholds are as given") {
  const Formula leaning = [](int x, int) { return static_cast<float>(x - 50) / 50; };
  const Formula facing = [=](int x, int y) { return std::sqrt(1 - leaning(x, y) * leaning(x, y)); };
  frame({0, 0, 101, 8}, grey(constant(0.5f)) + Channels{{"N.X", leaning}, {"N.Y", constant(0)}, {"N.Z", facing}});
  const Words own{"shade", "--normal-space", "view", "--light-angle", "0", "--light-elevation",
                  "0",     "--shadow-color", "0,0,0"};
  const Image three = run(own + Words{"--tones", "3"}), moved = run(own + Words{"--thresholds", "0.8"});
  for (const auto& [x, value] : {std::pair{30, 0.0}, {36, 0.25}, {64, 0.25}, {70, 0.5}})
    CHECK(std::abs(three("R", x, 4) - value) < 1e-3);
  CHECK(moved("R", 77, 4) < 1e-3);
  CHECK(moved("R", 83, 4) > 0.499);
  work.fails(own + Words{"--light", ":N", "a.exr", "-o", "b.exr"}, 2, {"--light", "drop one"});
}

TEST_CASE_FIXTURE(Bench, "hatch's share of ink is the displayed tone's, and white and transparency get none") {
  const Formula steps = [](int x, int) { return std::array{0.0f, 0.0509f, 0.5225f, 1.0f, 0.0f}[x / 80]; };
  frame({0, 0, 400, 80}, grey(steps) + Channels{{"A", inside({0, 0, 320, 80})}});
  for (const char* style : {"lines", "cross", "dots"}) {
    const Image marks = run({"hatch", "--style", style, "--spacing", "8", "--isolate"});
    for (const auto& [x, share] : {std::pair{0, 1.0}, {80, 0.75}, {160, 0.25}})
      CHECK(std::abs(mean(marks, "A", {x, 0, x + 80, 80}) - share) < 0.03);
    CHECK(mean(marks, "A", {240, 0, 400, 80}) == 0);
  }
}

TEST_CASE_FIXTURE(Bench, "marks and wobble move with the surface, or else with the object") {
  ledge("a.exr", 0);
  ledge("b.exr", 13);
  tile({30, 30, 90, 90}, "c.exr");
  tile({43, 30, 103, 90}, "d.exr");
  const Words hatch{"hatch", "--isolate"}, ink{"ink", "--sources", "objects", "--wobble", "2", "--isolate"};
  for (const Words& look : {hatch + Words{"--anchor", "surface"}, ink}) {
    CHECK(moved_difference(run(look), run(look, "b.exr"), {20, 0, 220, 64}, 13) < 0.2);
    CHECK(moved_difference(run(look), run(look, "b.exr"), {20, 0, 220, 64}, 0) > 0.5);
  }
  CHECK(moved_difference(run(ink, "c.exr"), run(ink, "d.exr"), {10, 10, 110, 110}, 13) < 0.01);
  const Words carried = hatch + Words{"--anchor", "object"};
  CHECK(moved_difference(run(carried, "c.exr"), run(carried, "d.exr"), {30, 30, 90, 90}, 13) < 0.01);
  CHECK(largest_difference(run(hatch), run(hatch, "b.exr")) == 0);
  work.fails({"hatch", "c.exr", "--anchor", "surface", "-o", "e.exr"}, 3, {"position pass"});
}

TEST_CASE_FIXTURE(Bench, "with depth and a camera, marks stay on a wall as the camera slides past it") {
  // The lens is 100 pixels long and the wall 10 units away, so a step of 1.3 units is 13 pixels.
  for (const auto& [name, step] : {std::pair{"a.exr", 0.0f}, {"b.exr", 1.3f}}) {
    save(work / name,
         {{{0, 0, 200, 40},
           grey(constant(0.3f)) + Channels{{"Z", constant(10)}},
           "",
           {float_attribute("worldToCamera", "m44f", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, step, 0, 0, 1})}}});
  }
  const Words look{"hatch", "--anchor", "surface", "--hfov", "90", "--isolate"};
  CHECK(moved_difference(run(look), run(look, "b.exr"), {0, 0, 180, 40}, 13) < 0.01);
  CHECK(moved_difference(run(look), run(look, "b.exr"), {0, 0, 180, 40}, 0) > 0.5);
}

TEST_CASE_FIXTURE(Bench, "a wobble stays within its size, and is drawn anew by --seed and --redraw alone") {
  ledge("a.exr", 0);
  const Words ink{"ink", "--sources", "objects", "--wobble", "3", "--grain", "0.4", "--isolate"};
  const auto at = [&](const char* number) { return run(ink + Words{"--redraw", "2", "--frames", number}); };
  const Image first = run(ink);
  CHECK(mean(first, "A", {0, 0, 256, 27}) + mean(first, "A", {0, 37, 256, 64}) == 0);
  CHECK(largest_difference(first, at("1")) + largest_difference(first, at("2")) == 0);
  for (const Image& other : {at("3"), at("0"), run(ink + Words{"--seed", "1"})})
    CHECK(largest_difference(first, other) > 0.5);
}

TEST_CASE_FIXTURE(Bench, "dashes have their lengths, in pixels and in SVG") {
  ledge("a.exr", 0);
  const Words ink{"ink", "--sources", "objects", "--dash", "12,4"};
  CHECK(std::abs(mean(run(ink + Words{"--isolate"}), "A", {16, 31, 240, 33}) - 0.72) < 0.03);
  work.ok(ink + Words{"--grain", "0.5", "a.exr", "-o", "a.svg"});
  CHECK(work.shell("grep -c '<path' a.svg").out == "16\n");
  CHECK(work.read("a.svg").find("feTurbulence") != std::string::npos);
}

TEST_CASE_FIXTURE(Bench, "corners are overshot, or mitred") {
  const Box square{40, 40, 88, 88};
  tile(square);
  const Image sketch = run({"ink", "--overshoot", "10", "--isolate"});
  for (const Box& tail : {Box{34, 39, 37, 41}, {39, 34, 41, 37}, {91, 87, 94, 89}, {87, 91, 89, 94}})
    CHECK(mean(sketch, "A", tail) > 0.7);
  CHECK(mean(sketch, "A", {0, 0, 128, 28}) == 0);
  const auto off = [&](const Words& words, int out, int in) {
    const Formula band = [&](int x, int y) {
      return inside(square.grown(out))(x, y) - inside(square.grown(-in))(x, y);
    };
    return largest_difference(run(words + Words{"--corners", "sharp", "--isolate"}).channels.at("A"),
                              draw({0, 0, 128, 128}, band));
  };
  CHECK(off({"outline", "--select", "1", "--width", "8"}, 8, 0) < 0.1);
  CHECK(off({"outline", "--select", "1", "--width", "1"}, 1, 0) < 0.1);
  CHECK(off({"ink", "--width", "8"}, 4, 4) < 0.3);
}

TEST_CASE_FIXTURE(Bench, "paper and backgrounds are colours, or pictures that cover the frame") {
  frame({0, 0, 40, 20}, grey(constant(0)) + Channels{{"A", constant(0)}, {"id", constant(1)}});
  frame({0, 0, 80, 80}, grey(inside({40, 20, 80, 60}, 0.75f, 0.25f)), "paper.exr");
  for (const Words& look : {Words{"ink", "--background"}, {"hatch", "--background"}, {"over", "--behind"}}) {
    const Image laid = run(look + Words{"paper.exr"});
    CHECK(largest_difference(laid.channels.at("G"), draw({0, 0, 40, 20}, inside({20, 0, 40, 20}, 0.75f, 0.25f))) <
          1e-5);
    CHECK(run(look + Words{"0.1,0.2,0.3"})("G", 3, 3) == doctest::Approx(0.2));
    work.fails(look + Words{"0.1,0.2", "a.exr", "-o", "b.exr"}, 2, {"not a colour"});
    work.fails(look + Words{"none.png", "a.exr", "-o", "b.exr"}, 3, {"none.png"});
  }
  work.fails({"ink", "--background", "paper.exr", "a.exr", "-o", "a.svg"}, 2, {"picture of paper"});
  work.fails({"over", "--behind", "paper.exr", "a.exr", "-o", "paper.exr"}, 2, {"is an input"});
}

TEST_CASE_FIXTURE(Bench, "over follows a sequence, cuts out a selection, and wraps light onto the edge alone") {
  const Box box{0, 0, 96, 64}, figure{24, 8, 72, 56};
  frame(box, grey(inside(figure, 0.1f)) + Channels{{"A", inside(figure)}, {"id", inside(figure)}});
  frame(box, grey(inside(figure, 0.1f, 3)) + Channels{{"id", inside(figure)}}, "solid.exr");
  for (const int number : {1, 2})
    frame(box, grey(constant(0.4f * static_cast<float>(number))), fmt::format("sky.{}.exr", number));
  const Words over{"over", "--behind", "sky.#.exr", "--frames", "2"};
  for (const Image& laid : {run(over), run(over + Words{"--select", "1"}, "solid.exr")})
    CHECK(largest_difference(laid.channels.at("B"), draw(box, inside(figure, 0.1f, 0.8f))) < 1e-6);
  const Image wrapped = run(over + Words{"--light-wrap", "9"});
  CHECK(wrapped("B", 24, 32) == doctest::Approx(0.1 + 0.8 * 0.434).epsilon(0.01));
  CHECK(wrapped("B", 35, 32) < 0.101);
  CHECK(wrapped("B", 23, 32) == 0.8f);
}

TEST_CASE_FIXTURE(Bench, "a glow neither flashes at the border nor emits darkness, and --limit keeps its hue") {
  const auto halo = [&](int left, const Words& more, float red = 8, float green = 8) {
    const Box lamp{left, 62, left + 4, 66};
    frame({0, 0, 128, 128}, rgba({inside(lamp, red), inside(lamp, green), constant(0)}));
    return run(Words{"glow", "--threshold", "1", "--isolate"} + more);
  };
  for (const Words& kind : {Words(), {"--radius", "40"}, {"--radius", "40", "--falloff", "2"}}) {
    CHECK(halo(0, kind).sum("R") < 1.1 * halo(1, kind).sum("R"));
    CHECK(halo(60, kind, 6, -0.5f).sum("G") == 0);
    const Image tamed = halo(60, kind + Words{"--limit", "4"}, 2000, 1000);
    CHECK(tamed.sum("R") == doctest::Approx(64).epsilon(0.01));
    CHECK(tamed.sum("G") == doctest::Approx(32).epsilon(0.01));
    frame({0, 0, 50, 30}, grey(constant(2)));
    CHECK(largest_difference(run(Words{"glow", "--threshold", "1"} + kind).channels.at("R"),
                             Plane({0, 0, 50, 30}, 4.0f)) < 0.01);
  }
}

TEST_CASE_FIXTURE(Bench, "a glow falls by its power, and stretches") {
  frame({0, 0, 256, 256}, grey(inside({127, 127, 129, 129}, 8)));
  const Words glow{"glow", "--threshold", "1", "--isolate"};
  for (const double power : {1.5, 2.0, 3.0}) {
    const Image tail = run(glow + Words{"--radius", "500", "--falloff", fmt::format("{}", power)});
    for (const int far : {12, 30})
      CHECK(std::abs(std::log2(tail("R", 128 + far, 128) / tail("R", 128 + 2 * far, 128)) - power) < 0.15);
  }
  const Image streak = run(glow + Words{"--radius", "30", "--stretch", "3"});
  CHECK(streak("R", 128 + 31, 128) == doctest::Approx(streak("R", 128, 128 + 10)).epsilon(0.1).scale(0));
  work.fails(glow + Words{"--falloff", "2", "a.exr", "-o", "b.exr"}, 2, {"--radius"});
}

TEST_CASE_FIXTURE(Bench, "--after-view gives colours as written, and leaves the rest as the view shows it") {
  tile({40, 40, 88, 88});
  work.write("config.ocio", R"(ocio_profile_version: 1
roles: {default: scene, scene_linear: scene}
displays: {monitor: [!<View> {name: Dull, colorspace: dull}]}
colorspaces:
  - !<ColorSpace> {name: scene}
  - !<ColorSpace> {name: dull, from_reference: !<CDLTransform> {slope: [0.6, 0.7, 0.8]}}
)");
  for (const Words& view : {Words{"--ocio-config", "config.ocio"}, {"--exposure=-1"}}) {
    work.ok(Words{"convert", "a.exr", "-o", "plain.png"} + view);
    work.ok(Words{"outline", "a.exr", "--select", "1", "--color", "#fff9be", "--after-view", "-o", "b.png"} + view);
    const Image drawn = load(work / "b.png"), plain = load(work / "plain.png");
    for (const auto& [channel, level] : {std::pair{"R", 255}, {"G", 249}, {"B", 190}}) {
      CHECK(std::lround(255 * drawn(channel, 38, 64)) == level);
      CHECK(drawn(channel, 5, 5) == plain(channel, 5, 5));
    }
  }
}

TEST_CASE_FIXTURE(Bench, "run --isolate gives the whole look, to lay over the frame") {
  tile({40, 40, 88, 88});
  work.write("look.toml",
             "effect = [{type = 'hatch', color = [1, 0, 0]}, {type = 'ink', mix = 0.6},"
             "{type = 'glow', threshold = 0.5, radius = 9}]");
  const Image alone = run({"run", "look.toml", "--isolate"});
  const Formula over = [&](int x, int y) { return alone("R", x, y) + 0.3f * (1 - alone("A", x, y)); };
  CHECK(mean(alone, "A", {0, 0, 128, 128}) < 0.6);
  CHECK(largest_difference(run({"run", "look.toml"}).channels.at("R"), draw({0, 0, 128, 128}, over)) < 1e-5);
  work.fails({"run", "look.toml", "a.exr", "--isolate", "-o", "b.jpg"}, 2, {"alpha"});
  work.fails({"run", "look.toml", "a.exr", "--isolate", "--set", "ink.blend=multiply", "-o", "b.png"}, 2, {"multiply"});
}

TEST_CASE_FIXTURE(Bench, "--keep-passes takes the beauty from another file") {
  const Box box{0, 0, 8, 8};
  frame(box, grey(constant(0.9f)), "denoised.exr");
  frame(box, grey(noise(1), "Combined.") + Channels{{"Z", noise(2)}});
  frame(box, {{"Z", noise(2)}}, "passes.exr");
  for (const auto& [input, red] : {std::pair{"a.exr", "Combined.R"}, {"passes.exr", "R"}}) {
    const Image kept = run({"convert", "--beauty", "denoised.exr", "--keep-passes"}, input);
    CHECK(kept.channels.size() == 4);
    CHECK(same_bits(kept.channels.at("Z"), draw(box, noise(2))));
    CHECK(kept(red, 3, 3) == 0.9f);
  }
}

TEST_CASE_FIXTURE(Bench, "--missing hold repeats the last whole frame, in any chunk") {
  for (const int number : {1, 2, 5})
    frame({0, 0, 4, 4}, grey(constant(static_cast<float>(number))), fmt::format("a.{}.exr", number));
  work.write("a.3.exr", "");
  for (const char* chunk : {"1/2", "2/2"})
    CHECK(work.ok({"convert", "a.#.exr", "--missing", "hold", "--chunk", chunk, "-o", "b.#.exr"})
              .says("3-4 are missing"));
  for (const auto& [number, value] : {std::pair{1, 1}, {2, 2}, {3, 2}, {4, 2}, {5, 5}})
    CHECK(load(work / fmt::format("b.{}.exr", number))("R", 1, 1) == value);
  CHECK(work.limn({"convert", "a.#.exr", "--missing", "hold", "--frames", "0", "-o", "c.exr"}).status == 3);
}

TEST_CASE_FIXTURE(Bench, "a wrong name gets a suggestion only if one is near") {
  CHECK(work.limn({"ink", "--widht", "2"}).says("the nearest is --width"));
  CHECK(work.limn({"ink", "--colour", "2"}).says("the nearest is --color"));
  CHECK(work.limn({"shdae"}).says("the nearest is 'shade'"));
  for (const Words& words : {Words{"ink", "--premultiply"}, {"ink", "--fps"}, {"denoise"}})
    CHECK_FALSE(work.limn(words).says("nearest"));
}

}  // namespace cli_finish
