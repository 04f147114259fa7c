// Effects on scenes that are built in memory, and how their layers meet the picture.
#include <doctest/doctest.h>

#include <atomic>
#include <cmath>
#include <thread>

#include "core/recipe/look.h"
#include "core/recipe/recipe.h"
#include "kernels/color/color.h"
#include "kernels/lines/cel_rim.h"
#include "tests/support/scene.h"

namespace core_layers {

using namespace limn;
using namespace limn::test;

namespace {

constexpr Box frame{0, 0, 96, 64};

Picture picture_of(const Formula& grey, const Formula& alpha = constant(1)) {
  return {frame, frame, frame, {draw(frame, grey), draw(frame, grey), draw(frame, grey), draw(frame, alpha)}};
}

/// Objects 1, 2 and so on, with those coverages. They can be selected by index, or all by a star.
Scene scene_of(const std::vector<Formula>& objects) {
  const auto pass = std::make_shared<IdPass>(frame, static_cast<int>(objects.size()));
  Scene scene{"scene", frame, frame};
  for (Id id = 1; id <= objects.size(); ++id) {
    for (int i = 0; i < frame.area(); ++i) {
      const int x = i % frame.width(), y = i / frame.width();
      if (const float share = objects[id - 1](x, y); share > 0)
        pass->runs(static_cast<int>(id - 1), y).push_back({x, x + 1, id, share});
    }
    scene.picks[{"", std::to_string(id)}] = {{0, {id}}};
    scene.picks[{"", "*"}][0].insert(id);
  }
  pass->count_objects();
  scene.ids = {pass};
  scene.best_ids[""] = 0;
  return scene;
}

void add_depth(Scene& scene, const Formula& z) { scene.depth = std::make_shared<Depth>(Depth{draw(frame, z)}); }

/// `keys` is the inside of a TOML inline table.
Look look_of(const std::string& keys) { return Look(parse_recipe("effect = [{" + keys + "}]", "look.toml").steps); }

Picture drawn(const std::string& keys, const Scene& scene, Picture picture) {
  look_of(keys).steps().front().apply(scene, picture);
  return picture;
}

float at(const Picture& picture, int c, int x, int y) { return *picture.color[c].at(x, y); }

double total(const Plane& plane, const Box& box = frame) {
  double sum = 0;
  for (int i = 0; i < box.area(); ++i) sum += *plane.at(box.x0 + i % box.width(), box.y0 + i / box.width());
  return sum;
}

float difference(const Picture& a, const Picture& b) {
  float largest = 0;
  for (int c = 0; c < 4; ++c) largest = std::max(largest, largest_difference(a.color[c], b.color[c]));
  return largest;
}

/// One pixel as a straight-alpha sRGB file would hold it, in levels.
std::array<float, 4> as_png(Picture picture, int x, int y) {
  const Plane light = picture.light_share();
  kernels::straighten(kernels::at(picture.color, x, y), light.empty() ? nullptr : light.at(x, y), true, 1);
  return {255 * at(picture, 0, x, y), 255 * at(picture, 1, x, y), 255 * at(picture, 2, x, y),
          255 * at(picture, 3, x, y)};
}

Formula rolled(const Formula& formula, int by) {
  return [=](int x, int y) { return formula((x + by) % frame.width(), y); };
}

const Formula ball = disc(48, 32, 20);
const std::vector<std::string> every_effect{"type = 'sobel', edge-only = 0.3",
                                            "type = 'edges'",
                                            "type = 'rim', select = 1, downsample = 2",
                                            "type = 'rim', select = 1, width = 4",
                                            "type = 'glow', select = 1, scale = 1.2, radius = 12",
                                            "type = 'highlight', select = 1",
                                            "type = 'blur', sigma = 2",
                                            "type = 'glass', select = 1, distortion = 0",
                                            "type = 'outline', select = 1",
                                            "type = 'ink'"};

}  // namespace

TEST_CASE("a plane that has been moved from is empty") {
  std::array<Plane, 3> planes{Plane(frame, 1.0f)};
  planes[1] = std::move(planes[0]);
  planes[2] = Plane(std::move(planes[1]));
  CHECK((planes[0].empty() && planes[1].empty() && total(planes[2]) == frame.area()));
}

TEST_CASE("coats add or stack, and their sum meets the picture once") {
  const auto half = [](const Box& box, float red) { return flat_coat(shared(Plane(box, 0.5f)), {red, 0, 0}, 1); };
  Layer layer{{half({0, 0, 60, 64}, 1), half({40, 9, 96, 50}, 3)}};
  layer.coats[0].draw = [draw = layer.coats[0].draw](int y0, int y1, Brush& brush) {
    draw(y0, y1, brush);
    if (y0 <= 20 && 20 < y1) brush.mend({50, 20, {0, 4, 0, 0}, 1});
  };
  const Plane fade(frame, 0.5f);
  for (const bool stacked : {false, true}) {
    layer.coats[1].stacked = stacked;
    Picture picture = picture_of(constant(8));
    composite(picture, layer, {0.5f, {}, &fade});
    const float whole = stacked ? 0.25f * 8 + 0.25f * 1 + 0.5f * 3 : 2;
    CHECK(at(picture, 0, 50, 20) == doctest::Approx(0.75 * 8 + 0.25 * whole));
    CHECK(at(picture, 0, 10, 20) == doctest::Approx(0.75 * 8 + 0.25 * 4.5));
    CHECK(at(picture, 1, 50, 20) - at(picture, 1, 50, 21) == doctest::Approx(stacked ? 0.5 : 1));
    CHECK(at(picture, 0, 80, 60) == 8);
  }
}

TEST_CASE("many threads may draw one look on one scene") {
  const auto fresh_scene = [] {
    Scene scene = scene_of({ball, disc(10, 10, 6)});
    add_depth(scene, [](int x, int y) { return ball(x, y) > 0.5f ? 5.0f : 9.0f; });
    return scene;
  };
  for (const std::string& keys : every_effect) {
    const Picture expected = drawn(keys, fresh_scene(), picture_of(noise(1)));
    const Scene scene = fresh_scene();  // Its cache of mattes is empty, so the threads race to fill it.
    const Look look = look_of(keys);
    std::vector<Picture> pictures(8);
    for (Picture& picture : pictures) picture = picture_of(noise(1));
    {
      std::vector<std::jthread> threads;
      for (Picture& picture : pictures) threads.emplace_back([&] { look.steps().front().apply(scene, picture); });
    }
    for (const Picture& picture : pictures) CHECK_MESSAGE(difference(picture, expected) == 0, keys);
  }
}

TEST_CASE("an ID pass's cache of mattes may be filled from many threads") {
  std::vector<Formula> dots;
  for (int i = 0; i < 10; ++i) dots.push_back(disc(5 + 3 * i, 5, 1));
  const Scene scene = scene_of(dots);
  const double each = scene.ids[0]->objects().at(1).pixels;
  std::atomic<int> wrong = 0;
  {
    std::vector<std::jthread> threads;
    for (unsigned start = 0; start < 8; ++start) {
      threads.emplace_back([&, start] {
        for (unsigned i = 0; i < 1024; ++i) {
          std::set<Id> ids;
          for (Id id = 1; id <= 10; ++id) {
            if (((i + 128 * start) >> (id - 1) & 1) != 0) ids.insert(id);
          }
          const Matte matte = scene.ids[0]->matte(ids);
          if (std::abs(total(*matte, matte->box()) - each * static_cast<double>(ids.size())) > 1e-3) ++wrong;
        }
      });
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("over transparency, paint keeps its colour and light its brightness") {
  const Scene scene = scene_of({ball});
  Picture clear = picture_of(ball, ball);
  clear.track_substances();
  const std::string band = "type = 'outline', select = 1, width = 8, color = '#40404080'";
  const auto paint = as_png(drawn(band, scene, clear.copy()), 72, 32);
  CHECK(paint[0] == doctest::Approx(64).epsilon(0.01));
  CHECK(paint[3] == doctest::Approx(128).epsilon(0.01));

  const std::string faint = "type = 'glow', select = 1, radius = 20, strength = 0.01";
  const Picture lit = drawn(faint, scene, clear.copy());
  float shown = at(lit, 0, 72, 32);
  kernels::encode_srgb(&shown, 1);
  const auto light = as_png(lit.copy(), 72, 32);
  CHECK(light[0] * light[3] / 255 == doctest::Approx(255 * shown).epsilon(0.01));
  // A trace of light does not turn paint into light, whichever comes first.
  CHECK(as_png(drawn(band, scene, lit.copy()), 72, 32)[0] < 67);
  CHECK(as_png(drawn(faint, scene, drawn(band, scene, clear.copy())), 72, 32)[0] < 67);
}

TEST_CASE("a colour's opacity counts once") {
  const Scene scene = scene_of({ball});
  for (const std::string effect : {"'highlight', intensity = 0.25", "'rim'", "'glow'", "'outline'", "'ink'"}) {
    const auto sum = [&](const std::string& opacity) {
      return total(
          drawn("type = " + effect + ", select = 1, color = [1, 1, 1, " + opacity + "]", scene, picture_of(constant(0)))
              .color[0]);
    };
    CHECK_MESSAGE(sum("0.5") / sum("1") == doctest::Approx(0.5).epsilon(0.02), effect);
  }
}

TEST_CASE("blend modes follow their formulas") {
  const Scene scene = scene_of({ball});
  for (const auto& [mode, value] : {std::pair{"add", 0.65}, {"screen", 0.55}, {"multiply", 0.15}, {"over", 0.45}}) {
    const Picture result = drawn(
        fmt::format("type = 'rim', select = 1, width = 6, strength = 0.8, color = [0.5, 0.5, 0.5], blend = '{}'", mode),
        scene, picture_of(constant(0.25f), constant(0.5f)));
    const std::string name = mode;
    CHECK_MESSAGE(at(result, 0, 48, 15) == doctest::Approx(value), name);
    CHECK(at(result, 3, 48, 15) == doctest::Approx(name == "over" ? 0.9 : 0.5));
    CHECK(at(result, 0, 48, 32) == 0.25f);
  }
  CHECK_THROWS_WITH(look_of("type = 'rim', select = 1, blend = 'multiply', isolate = true"),
                    doctest::Contains("--elements"));
}

TEST_CASE("a cel rim is as wide as asked, on the side of the light") {
  Scene scene = scene_of({ball});
  const auto rim = [&](const std::string& keys) {
    return drawn("type = 'rim', select = 1, strength = 1, color = [1, 1, 1], " + keys, scene, picture_of(constant(0)));
  };
  const auto sides = [&](const std::string& keys) {  // Right, above, left and below.
    const Picture lit = rim(keys);
    const auto sum = [&](const Box& box) { return std::round(10 * total(lit.color[0], box)) / 10; };
    return std::array{sum({48, 32, 96, 33}), sum({48, 0, 49, 32}), sum({0, 32, 48, 33}), sum({48, 32, 49, 64})};
  };
  CHECK(sides("width = 5") == std::array{5.0, 5.0, 5.0, 5.0});
  CHECK(sides("width = 5, angle = 90")[1] == 5);
  CHECK(sides("width = 5, angle = 90")[3] == 0);
  CHECK(sides("width = 2.5, angle = -180")[2] == 2.5);
  CHECK(sides("width = 5, softness = 4")[0] == doctest::Approx(5).epsilon(0.05));
  CHECK(at(rim("width = 5, softness = 4"), 0, 48, 18) > 0.1f);
  const auto soft = sides("downsample = 1, angle = 0");
  CHECK(soft[0] > 20 * soft[2]);
  CHECK_THROWS_WITH(rim("width = 5, offset = [0.1, 0]"), doctest::Contains("--angle"));
  scene.pixel_aspect = 2;
  CHECK(sides("width = 6") == std::array{3.0, 6.0, 3.0, 6.0});
  scene.pixel_aspect = 1;

  for (const std::string keys : {"width = 3", "width = 3, angle = 90"}) {
    add_depth(scene, [](int x, int y) { return disc(48, 32, 8)(x, y) > 0.5f ? 9.0f : 10.0f; });
    CHECK(at(rim(keys), 0, 48, 26) > 0.95f);  // The top of the nearer part.
    CHECK(at(rim(keys), 0, 48, 21) == 0);     // What lies behind it.
    add_depth(scene, [](int, int y) { return 40.0f - 0.6f * static_cast<float>(y); });
    CHECK(at(rim(keys), 0, 48, 32) == 0);  // A slope is no edge, however steep.
  }
  scene = scene_of({constant(1)});
  add_depth(scene, [](int, int y) { return 40.0f - 0.6f * static_cast<float>(y); });
  CHECK(total(rim("width = 3").color[0]) + total(rim("width = 3, angle = 120").color[0]) == 0);  // Nor is the frame's.
}

TEST_CASE("a cel rim has no dashes along an inner edge that nearly follows the light") {
  const Box box{0, 0, 120, 30};
  const Plane whole(box, 1.0f);
  const Depth depth{draw(box, [](int x, int y) { return y > 8 + x / 6 ? 5.0f : 9.0f; })};
  const Plane lit = kernels::cel_rim({whole.view(), whole.view(), &depth, 4, 1, std::array{1.0, 0.0}}, box);
  for (int x = 20; x < 100; ++x) {
    float thickness = 0;
    for (int y = 0; y < box.y1; ++y) thickness += *lit.at(x, y);
    REQUIRE(thickness == doctest::Approx(4.0 / 6).epsilon(0.05));
  }
}

TEST_CASE("a facing rim follows the normals, in any space and under either camera") {
  Scene scene = scene_of({constant(1)});
  const auto rim = [&](const std::string& keys) {
    return drawn("type = 'rim', select = 1, strength = 1, color = [1, 1, 1], facing = 2" + keys, scene,
                 picture_of(constant(0)));
  };
  scene.normals = std::make_shared<Normals>(
      Normals{{draw(frame, constant(0.6f)), draw(frame, constant(-0.8f)), draw(frame, constant(0))}});
  scene.camera.rotation = Rotation{1, 0, 0, 0, 0, 1, 0, -1, 0};  // So the normal is (0.6, 0, 0.8) in view space.
  scene.camera.ortho_width = 2;
  CHECK(at(rim(""), 0, 90, 5) == doctest::Approx(0.04));
  CHECK(at(rim(", angle = 60"), 0, 90, 5) == doctest::Approx(0.02));
  CHECK(at(rim(", angle = 180"), 0, 90, 5) == 0);
  scene.camera.ortho_width.reset();
  CHECK_THROWS_WITH(rim(""), doctest::Contains("--hfov"));
  scene.camera.focal = 1;
  const double right = (90.5 - 48) / 96, up = (32 - 5.5) / 96;
  CHECK(at(rim(""), 0, 90, 5) ==
        doctest::Approx(std::pow(1 - (0.8 - 0.6 * right) / std::sqrt(right * right + up * up + 1), 2)));
}

TEST_CASE("with --wrap, every effect is the same across the seam as in the middle") {
  for (const std::string& keys : every_effect) {
    const auto turned = [&](int by) {
      Scene scene = scene_of({rolled(ball, by)});
      add_depth(scene, rolled([](int x, int y) { return ball(x, y) > 0.5f ? 5.0f : 9.0f; }, by));
      return drawn(keys + ", wrap = true", scene, picture_of(rolled(ball, by)));
    };
    const Picture middle = turned(0), seam = turned(40);
    const Plane expected = draw(frame, rolled([&](int x, int y) { return at(middle, 0, x, y); }, 40));
    // Ink is traced from some point of each loop, which moves with it.
    CHECK_MESSAGE(largest_difference(seam.color[0], expected) < (keys == "type = 'ink'" ? 0.1 : 0.01), keys);
  }
}

TEST_CASE("with pixels twice as wide as high, blurs and glows are round on screen") {
  const Formula dot = [](int x, int y) { return (x == 47 || x == 48) && y >= 30 && y < 34 ? 1.0f : 0.0f; };
  Scene scene = scene_of({dot});
  scene.pixel_aspect = 2;
  const auto stretch = [&](const std::string& keys) {  // The spread across, on screen, over that down.
    const Picture result = drawn(keys, scene, picture_of(dot));
    double across = 0, down = 0;
    for (int i = 0; i < frame.area(); ++i) {
      const int x = i % frame.width(), y = i / frame.width();
      across += at(result, 0, x, y) * std::pow(2 * (x - 47.5), 2);
      down += at(result, 0, x, y) * std::pow(y - 31.5, 2);
    }
    return std::sqrt(across / down);
  };
  for (const std::string keys : {"type = 'blur', sigma = 7", "type = 'blur'", "type = 'glow', select = 1, radius = 24",
                                 "type = 'glow', select = 1, spread = 2", "type = 'highlight', select = 1"})
    CHECK_MESSAGE(stretch(keys) == doctest::Approx(1).epsilon(0.05), keys);
  CHECK(stretch("type = 'glow', select = 1, spread = 1, shader-exact = true") > 1.7);
}

TEST_CASE("a blur that holds out its subject leaves no halo") {
  const Scene scene = scene_of({ball});
  const Formula bright_on_grey = [](int x, int y) { return 0.25f + 4 * ball(x, y); };
  for (const std::string kind : {"", ", sigma = 5"}) {
    const std::string keys = "type = 'blur', exclude = 1" + kind;
    CHECK(at(drawn(keys, scene, picture_of(bright_on_grey)), 0, 70, 32) > 1);
    const Picture held = drawn(keys + ", hold-out = true", scene, picture_of(bright_on_grey));
    CHECK(at(held, 0, 70, 32) == doctest::Approx(0.25).epsilon(0.01));
    CHECK(at(held, 0, 48, 32) == 4.25f);
  }
}

TEST_CASE("a wire's glow in its own colour is steady as it moves") {
  for (const std::string more : {"", ", threshold = 1"}) {
    for (const float left : {40.0f, 40.25f, 40.5f}) {
      const Formula wire = [=](int x, int) { return std::max(1 - std::abs(static_cast<float>(x) - left), 0.0f); };
      const Picture glow = drawn("type = 'glow', select = 1, radius = 20, isolate = true" + more, scene_of({wire}),
                                 picture_of([&](int x, int y) { return 0.5f + 9.5f * wire(x, y); }));
      CHECK(total(glow.color[0], {0, 32, 96, 33}) == doctest::Approx(10).epsilon(0.005));
    }
  }
}

TEST_CASE("a table of many colours draws what the objects would one by one") {
  std::vector<Formula> dots;
  for (int i = 0; i < 6; ++i) dots.push_back(disc(10 + 15 * i, 32, 4));
  const Scene scene = scene_of(dots);
  std::string entries;
  Plane expected(frame, 0.0f);
  for (int id = 1; id <= 6; ++id) {
    const std::string entry = fmt::format("select = {}, color = [{}, 0, 0, 0.5]", id, id / 6.0);
    entries += "{" + entry + "},";
    const Picture one = drawn("type = 'glow', isolate = true, " + entry, scene, picture_of(constant(0)));
    expected = draw(frame, [&](int x, int y) { return *expected.at(x, y) + at(one, 0, x, y); });
  }
  CHECK(
      largest_difference(
          drawn("type = 'glow', isolate = true, objects = [" + entries + "]", scene, picture_of(constant(0))).color[0],
          expected) < 2e-4);  // What goes on past the border depends on all the light together.
}

}  // namespace core_layers
