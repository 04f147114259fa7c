// Laws that hold for every effect, each as a seeded property. A new effect is held to them without being named here.
#include "tests/core/any_effect.h"

namespace core_laws {

using namespace limn;
using limn::test::constant;
using limn::test::for_every_effect;
using limn::test::Formula;
using limn::test::is_refused;
using limn::test::Keys;
using limn::test::look_of;
using limn::test::save;
using limn::test::share_off;
using limn::test::spelled;
using limn::test::Still;
using limn::test::TestPart;
using limn::test::toys;
using limn::test::values_of;
using limn::test::with;
using limn::test::with_vectors;
using limn::test::Workspace;

namespace {

const Keys solids{{"select", "'2-4'"}};
const std::vector<Keys> blends{
    {}, {{"blend", "'add'"}}, {{"blend", "'screen'"}}, {{"blend", "'multiply'"}}, {{"blend", "'over'"}}};
constexpr float rounding = 1e-4f;

/// Each pixel from the part's pixel at place(x, y).
TestPart moved(TestPart part, const Box& data, const auto& place) {
  part.data = data;
  for (auto& channel : part.channels) {
    channel.formula = [place, formula = channel.formula](int x, int y) { return std::apply(formula, place(x, y)); };
  }
  return part;
}

void change(TestPart& part, const std::string& name, const auto& changed) {
  Formula& formula = std::ranges::find(part.channels, name, &test::TestChannel::name)->formula;
  formula = [changed, formula](int x, int y) { return changed(formula(x, y), x, y); };
}

/// Its IDs come from a render of twice the size, so that objects share their edge pixels.
struct SmoothToys {
  Workspace work;
  Still still{saved(work), {{"id", "'fine.exr'"}, {"resize-passes", "true"}}};

  static std::filesystem::path saved(const Workspace& work) {
    save(work / "fine.exr", {toys(192, 144).render()});
    save(work / "toys.exr", {with_vectors(toys().render())});
    return work / "toys.exr";
  }
};

}  // namespace

TEST_CASE_FIXTURE(SmoothToys, "--mix goes in a straight line from the picture to the whole effect") {
  int turn = 0;
  const auto check = [&](const Keys& keys) {
    const Picture whole = still.draw(keys);
    const auto between = [&](int c, int x, int y) {
      return 0.7f * values_of(still.plate())(c, x, y) + 0.3f * values_of(whole)(c, x, y);
    };
    CHECK(share_off(still.draw(with(keys, {{"mix", "0.3"}})), between, rounding) == 0);
    CHECK(share_off(still.draw(with(keys, {{"mix", "0"}})), values_of(still.plate()), 0) == 0);
  };
  for_every_effect(6, {{"objects", "[{select = 2}, {select = '3-4'}]"}},
                   [&](const EffectType&, const Keys& keys) { check(with(keys, blends[turn++ % blends.size()])); });
  check({{"type", "'ink'"}, {"background", "[1, 1, 1]"}, {"width", "6"}});
}

TEST_CASE_FIXTURE(SmoothToys, "entries of objects with no style equal one selection") {
  int turn = 0;
  for_every_effect(6, solids, [&](const EffectType&, Keys keys) {
    keys = with(keys, blends[turn++ % blends.size()]);
    const Picture together = still.draw(with(keys, {{"select", "'1-4'"}}));
    keys.erase("select");
    keys["objects"] = "[{select = 3}, {select = '1,4'}, {select = 2}]";
    CHECK(share_off(still.draw(keys), values_of(together), 1e-3f) == 0);
  });
}

TEST_CASE("what a step sees and draws does not depend on the other steps") {
  const Workspace work;
  test::Diorama flat = toys();
  flat.orthographic = true;
  TestPart noisy = with_vectors(toys().render());
  change(noisy, "Z", [](float z, int x, int y) { return z + 0.006f * test::noise(1)(x, y); });
  save(work / "noisy.exr", {noisy});
  save(work / "flat.exr", {with_vectors(flat.render())});
  save(work / "fine.exr", {toys(192, 144).render()});
  Needs everything;
  everything.passes = {Pass::objects, Pass::materials, Pass::depth, Pass::normals, Pass::albedo, Pass::motion};
  everything.lens = everything.view_rotation = everything.fine = true;
  const Keys idle{{"type", "'rim'"}, {"select", "2"}, {"facing", "2"}, {"mix", "0"}};
  const Keys finer_normals{{"normal", "'fine.exr'"}, {"resize-passes", "true"}};
  int turn = 0;
  for_every_effect(3, solids, [&](const EffectType&, const Keys& keys) {
    const std::filesystem::path file = work / (turn % 3 == 1 ? "flat.exr" : "noisy.exr");
    const Keys passes = turn++ % 3 == 2 ? finer_normals : Keys();
    Still alone(file, passes), crowded(file, passes);
    crowded.scene(0, everything);
    const Picture expected = alone.draw(keys);
    CHECK(share_off(crowded.draw(look_of({idle, keys, idle})), values_of(expected), 0) == 0);
    const auto seen = [needs = look_of({keys}).steps().front().needs()](Still& still) {
      const Scene scene = still.scene(0, needs).value();
      return std::tuple(scene.camera, scene.depth ? scene.depth->yardstick : -1, !scene.normals, !scene.fine);
    };
    CHECK((seen(alone) == seen(crowded)));
  });
}

TEST_CASE_FIXTURE(SmoothToys, "a small change of a value is a small change of the picture") {
  for_every_effect(1, {{"exclude", "2"}}, [&](const EffectType& type, const Keys& keys) {
    Step step(type);
    for (const Param& param : test::numbers_of(step)) {
      // Faults hide where a value is neutral, and code takes a shortcut.
      for (const double value : std::set{param.useful->min, std::clamp(1.0, param.useful->min, param.useful->max)}) {
        const auto at = [&](double number) { return with(keys, {{param.name, fmt::format("{}", number)}}); };
        const double near = value + (value < param.valid->max ? 1e-4 : -1e-4) * std::min(1.0, param.useful->max);
        if (is_refused(at(value)) || is_refused(at(near))) continue;
        const Picture before = still.draw(at(value));
        CHECK_MESSAGE(share_off(still.draw(at(near)), values_of(before), 0.05f) < 0.002, param.name, " = ", value);
      }
    }
  });
}

TEST_CASE_FIXTURE(SmoothToys, "an isolated layer over the plate is the result, or is refused") {
  for_every_effect(2, solids, [&](const EffectType& type, const Keys& plain) {
    for (const Keys& blend : blends) {
      const Keys keys = with(plain, blend), isolated = with(keys, {{"isolate", "true"}});
      // The shader's glow dims each channel by a different amount, which no alpha can. Isolated, it is the light alone.
      if (is_refused(isolated) || (type.name == "glow" && blend.empty() && !keys.contains("threshold"))) continue;
      const Picture layer = still.draw(isolated);
      const auto over = [&](int c, int x, int y) {
        return values_of(layer)(c, x, y) + values_of(still.plate())(c, x, y) * (1 - values_of(layer)(3, x, y));
      };
      CHECK_MESSAGE(share_off(still.draw(keys), over, 1e-3f) == 0, spelled(blend));
    }
  });
}

TEST_CASE("a mirrored scene gives the mirrored picture") {
  // These have a direction of their own, which the mirror does not turn.
  const std::set<std::string> directed{"angle",           "nib",    "shadow-weight", "light-angle",
                                       "light-elevation", "wobble", "grain"};
  const Workspace work;
  const TestPart part = with_vectors(toys().render());
  const Box& box = part.data;
  save(work / "toys.exr", {part});
  const Keys camera{{"normal-space", "'view'"}, {"hfov", "45"}};
  Still still(work / "toys.exr", camera);
  for (const bool across : {true, false}) {
    const auto mirror = [&](int x, int y) {
      return across ? std::pair(box.x1 - 1 - x, y) : std::pair(x, box.y1 - 1 - y);
    };
    TestPart turned = moved(part, box, mirror);
    change(turned, across ? "N.X" : "N.Y", [](float value, int, int) { return -value; });
    save(work / "turned.exr", {turned});
    Still mirrored(work / "turned.exr", camera);
    const auto check = [&](Keys keys) {
      std::erase_if(keys, [&](const auto& key) { return directed.contains(key.first); });
      const Picture picture = still.draw(keys);
      const auto expected = [&](int c, int x, int y) {
        return values_of(picture)(c, mirror(x, y).first, mirror(x, y).second);
      };
      // Arcs are fitted from where a line starts, so its mirror image lies a fraction of a pixel aside. The thin lines
      // of
      // --crowding show that more.
      CHECK(share_off(mirrored.draw(keys), expected, 0.1f) < (keys.contains("crowding") ? 0.01 : 0.003));
    };
    for_every_effect(4, solids, [&](const EffectType& type, const Keys& keys) {
      // The shader measures a step against the first depth of each pair, and hatching always has a slant.
      if (type.name != "edges" && type.name != "hatch") check(keys);
    });
    check({{"type", "'rim'"}, {"select", "'2-4'"}, {"width", "4"}});
  }
}

TEST_CASE("a resized pass stays in register, overscan included") {
  const Workspace work;
  TestPart part = with_vectors(toys().render());
  TestPart doubled = moved(part, {0, 0, 192, 144}, [](int x, int y) { return std::pair(x / 2, y / 2); });
  // Depth that is doubled pixel by pixel is a staircase, and is taken for noise. So it is rendered at that size.
  const TestPart large = toys(192, 144).render();
  const Formula depth = std::ranges::find(large.channels, "Z", &test::TestChannel::name)->formula;
  change(doubled, "Z", [&](float, int x, int y) { return depth(x, y); });
  part.display = {32, 24, 64, 48};
  doubled.display = {64, 48, 128, 96};
  save(work / "toys.exr", {part});
  save(work / "doubled.exr", {doubled});
  const Keys camera{{"normal-space", "'view'"}, {"hfov", "16"}};
  const std::string file = "'doubled.exr'";
  Still same(work / "toys.exr", camera);
  Still resized(work / "toys.exr",
                with(camera, {{"id", file}, {"depth", file}, {"normal", file}, {"resize-passes", "true"}}));
  for_every_effect(2, solids, [&](const EffectType&, const Keys& keys) {
    const Picture expected = same.draw(keys);
    // An effect that works at the passes' size sees steps of two pixels, and draws its lines a little differently.
    const bool is_finer = look_of({keys}).steps().front().needs().fine;
    CHECK(share_off(resized.draw(keys), values_of(expected), is_finer ? 0.5f : 0.05f) < 0.03);
  });
  const Picture masked = same.draw({{"type", "'glow'"}, {"mask", "':id'"}});
  CHECK(share_off(resized.draw({{"type", "'glow'"}, {"mask", fmt::format("'{}:id'", (work / "doubled.exr").string())}}),
                  values_of(masked), rounding) == 0);
}

TEST_CASE_FIXTURE(SmoothToys, "no value is clamped in silence") {
  for_every_effect(0, solids, [&](const EffectType& type, const Keys& keys) {
    Step step(type);
    for (const Param& param : test::numbers_of(step)) {
      INFO(param.name);
      CHECK(is_refused(with(keys, {{param.name, fmt::format("{}", param.valid->max * 1.01 + 0.01)}})));
      CHECK(is_refused(with(keys, {{param.name, fmt::format("{}", param.valid->min - 0.01)}})));
    }
  });
  // Each of these is in range, and comes to more than the limit together with another.
  const Keys doubling = with(solids, {{"reference-height", "36"}});
  for (const Keys& keys : std::vector<Keys>{{{"type", "'sobel'"}, {"size", "6000"}},
                                            {{"type", "'edges'"}, {"distance", "6000"}},
                                            {{"type", "'rim'"}, {"width", "6000"}},
                                            {{"type", "'glow'"}, {"radius", "6000"}},
                                            {{"type", "'blur'"}, {"sigma", "6000"}},
                                            {{"type", "'highlight'"}, {"growth", "6000"}, {"iterations", "3"}},
                                            {{"type", "'outline'"}, {"width", "6000"}},
                                            {{"type", "'outline'"}, {"world-width", "6000"}}}) {
    CHECK_THROWS_AS_MESSAGE(still.draw(with(keys, doubling)), Error, spelled(keys));
  }
  save(work / "edge.exr",
       {{{0, 0, 600, 8}, {{"Y", constant(1)}, {"id", [](int x, int) { return x < 300 ? 1.0f : 2.0f; }}}}});
  const Keys wide{{"type", "'ink'"}, {"width", "150"}, {"width-scale", "2"}};
  try {
    const Picture drawn = Still(work / "edge.exr").draw(wide);
    CHECK(share_off(
              drawn, [](int, int, int) { return 1.0f; }, 0.5f) == doctest::Approx(0.5).epsilon(0.01));
  } catch (const Error& error) {
    CHECK(std::string(error.what()).find("width") != std::string::npos);
  }
}

TEST_CASE("wrong usage is found before any frame is written, and what the docs allow runs") {
  const Workspace work;
  for (const char* name : {"a.1.exr", "a.2.exr", "a.3.exr"}) save(work / name, {with_vectors(toys().render())});
  const auto write = [&](const Keys& keys, const std::string& rest) {
    work.write("look.toml", fmt::format("effect = [{}]\n{}", spelled(keys), rest));
  };
  for_every_effect(0, solids, [&](const EffectType& type, const Keys& keys) {
    write(with(keys, {{"fade", "{1 = [5, 15], 3 = [15, 5]}"}}), "");
    work.fails({"run", "look.toml", "a.#.exr", "-o", "out/b.#.exr"}, 2, {"--fade", "frame 2"});
    write(keys, "output = {elements = true, keep-passes = true}");
    work.fails({"run", "look.toml", "a.1.exr", "--crop", "90,0,20,20", "--dry-run", "-o", "out/b.png"}, 2, {"--crop"});
    work.ok({"run", "look.toml", "a.1.exr", "--wedge", type.name + ".mix=0.5,1", "-o", "sheet.png"});
  });
  work.fails({"glow", "a.1.exr", "--select", "2", "--key", "1:pass-gain=100", "--key", "9:pass-gain=1", "--key",
              "1:iterations=1", "--key", "9:iterations=100", "--frames", "1-9", "-o", "out/b.#.exr"},
             2, {"--pass-gain"});
  CHECK_FALSE(work.has("out"));
}

}  // namespace core_laws
