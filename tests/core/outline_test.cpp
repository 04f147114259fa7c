// The outline and occlusion, on scenes that are built in memory.
#include <doctest/doctest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "core/effects/outline/band.h"
#include "kernels/reading/occlusion.h"
#include "kernels/reading/reading.h"
#include "tests/support/scene.h"

namespace limn {
EffectType outline_effect();
}

namespace core_outline {

using namespace limn;
using limn::test::constant;
using limn::test::disc;
using limn::test::draw;
using limn::test::Formula;

namespace {

const Box frame{0, 0, 96, 64};

struct Object {
  Formula coverage;
  float width = 4;
  Rgb color{0, 0, 0};
};

/// The objects, numbered from 1, are white on green.
struct Outlined {
  Scene scene{"test", frame, frame};
  Picture picture{frame, frame, frame, {}};
  Plane band;

  Outlined(const std::vector<Object>& objects, const Formula& z, const std::string& flag = "") {
    if (z) scene.depth = shared(Depth{draw(frame, z)});
    const auto pass = std::make_shared<IdPass>(frame, static_cast<int>(objects.size()));
    SelectionRequest request;
    for (int i = 0; i < std::ssize(objects); ++i) {
      add(*pass, i, objects[i].coverage);
      SelectionEntry& entry = request.entries.emplace_back();
      entry.select.emplace_back().text = std::to_string(i + 1);
      entry.style = outline::Style{.width = objects[i].width, .color = Color{objects[i].color}};
      scene.picks[{"", entry.select[0].text}] = {{0, {static_cast<Id>(i + 1)}}};
    }
    pass->count_objects();
    scene.ids.push_back(pass);

    const Selection selection(request, scene, false);
    const Plane white(frame, selection.all()->view(frame));
    picture.color = {white.copy(), Plane(frame, 1.0f), white.copy(), Plane(frame, 1.0f)};
    const auto effect = outline_effect().make();
    for (const Param& param : effect->params()) {
      if (param.name == flag) param.set("true", "");
    }
    const Layer layer = effect->draw({scene, picture, selection});
    band = std::move(isolate(picture, layer, {}).color[3]);
    composite(picture, layer, {});
  }

  static void add(IdPass& pass, int rank, const Formula& coverage) {
    for (int y = frame.y0; y < frame.y1; ++y) {
      for (int x = frame.x0; x < frame.x1; ++x) {
        if (coverage(x, y) > 0) pass.runs(rank, y).push_back({x, x + 1, static_cast<Id>(rank + 1), coverage(x, y)});
      }
    }
  }

  float width_across(int x0, int x1, int y = 32) const {
    float sum = 0;
    for (int x = x0; x < x1; ++x) sum += *band.at(x, y);
    return sum;
  }
};

/// Everything left of `edge`, where pixel i spans i..i+1, blurred over that many pixels.
Formula left_of(double edge, double blur = 1) {
  return [=](int x, int) { return static_cast<float>(std::clamp(0.5 + (edge - x - 0.5) / blur, 0.0, 1.0)); };
}

Formula rest_of(const Formula& shape) {
  return [=](int x, int y) { return 1 - shape(x, y); };
}

/// One sample a pixel, which hits the shape as often as that covers it.
Formula sampled(const Formula& shape, float hit, float miss) {
  return [=, random = std::minstd_rand(1)](int x, int y) mutable {
    return std::uniform_real_distribution<float>()(random) < shape(x, y) ? hit : miss;
  };
}

}  // namespace

TEST_CASE("two parts that touch share one band, which slides onto the farther") {
  const Formula left = left_of(48.4);
  for (const float right_z : {9.0f, 9.93f, 10.0f, 10.04f, 10.15f, 11.0f}) {
    INFO("depth ", right_z);
    const Outlined out({{left}, {rest_of(left)}}, [&](int x, int) { return x < 48 ? 10 : right_z; });
    CHECK(out.width_across(38, 58) == doctest::Approx(4).epsilon(0.03));
    if (right_z == 10) CHECK(*out.picture.color[0].at(48, 32) < 0.01);
    if (right_z == 11) CHECK(out.width_across(38, 48) == 0);
    if (right_z == 9) CHECK(out.width_across(49, 58) == 0);
  }
  CHECK(Outlined({{left}, {rest_of(left)}}, nullptr).width_across(38, 58) == doctest::Approx(4).epsilon(0.03));
  CHECK(Outlined({{left}, {rest_of(left), 0}}, constant(10)).width_across(38, 58) == doctest::Approx(4).epsilon(0.03));
}

TEST_CASE("a band that lies under another object's edge leaves no fringe there") {
  const Outlined out({{left_of(40), 16, {0, 0, 1}}, {rest_of(left_of(48.5)), 4, {0, 0, 0}}},
                     [](int x, int) { return x < 40 ? 12 : (x < 49 ? 20 : 10); });
  CHECK(*out.picture.color[2].at(42, 32) == 1);
  CHECK(*out.picture.color[2].at(46, 32) == 0);
  CHECK(*out.picture.color[2].at(48, 32) == doctest::Approx(0.5));  // Half white object, half black band.
  CHECK(*out.band.at(48, 32) == doctest::Approx(0.5));
}

TEST_CASE("a wide band passes the narrow one of a closer neighbour") {
  const Outlined out({{disc(30, 32, 8), 25}, {disc(50, 32, 3), 1}}, nullptr);
  CHECK(*out.band.at(58, 32) == 1);
}

TEST_CASE("a blurred edge has a blurred band without grain, and a sharp edge beside it a crisp one") {
  const Formula shape = [](int x, int y) { return left_of(64, 16)(x, y) - left_of(16)(x, y); };
  const Outlined out({{shape}}, sampled(shape, 10, 20));
  for (int y = 0; y < frame.y1; y += 3) {
    CHECK(*out.band.at(11, y) == 0);
    CHECK(*out.band.at(12, y) == 1);
    CHECK(*out.band.at(66, y) == doctest::Approx(4.0 / 16).epsilon(0.03));
    CHECK(out.width_across(48, 96, y) == doctest::Approx(4).epsilon(0.05));
  }
}

TEST_CASE("blurred bands are no darker where they meet than elsewhere") {
  const Formula near = left_of(48, 14);
  const Formula lower = [&](int x, int y) { return (1 - near(x, y)) * (1 - left_of(32, 14)(y, x)); };
  const Formula z = [&](int x, int y) { return x < 48 ? 10.0f : y >= 32 ? 12.0f : 20.0f; };
  const Outlined out({{near}, {lower}}, z);
  const float alone = *out.band.at(49, 4);
  CHECK(alone > 0.25f);
  for (int y = 20; y < 44; ++y) CHECK(*std::max_element(out.band.at(36, y), out.band.at(64, y)) < 1.25f * alone);
}

TEST_CASE("a see-through object has a band at its border, as visible as it is, and none inside") {
  const Formula shape = disc(48, 32, 20);
  for (const float opacity : {0.25f, 0.6f}) {
    const Outlined out({{[&](int x, int y) { return opacity * shape(x, y); }}}, nullptr);
    CHECK(out.width_across(60, 90) == doctest::Approx(4 * opacity).epsilon(0.03));
    CHECK(out.width_across(32, 64) == 0);
  }
}

TEST_CASE("inner lines lie on the farther side of an overlap, and only when asked for") {
  const Formula z = [](int x, int) { return x < 48 ? 10 : 12; };
  const Outlined out({{disc(48, 32, 28)}}, z, "inner-lines");
  CHECK(out.width_across(48, 60) == doctest::Approx(4).epsilon(0.05));
  CHECK(out.width_across(36, 48) < 0.1);
  CHECK(Outlined({{disc(48, 32, 28)}}, z).width_across(36, 60) == 0);
}

TEST_CASE("a step that rounding or noise explains is no occluder") {
  const Plane matte = draw(frame, left_of(48));
  const auto hidden = [&](float step, float uncertainty) {
    const Depth depth{draw(frame, [&](int x, int) { return x < 48 ? 10 : 10 - step; }), 0, Plane(frame, uncertainty)};
    return *kernels::find_occluders(matte.view(), depth, {}, frame).at(52, 32);
  };
  CHECK(hidden(0.3f, 0) == 1);
  CHECK(hidden(0.3f, 0.3f) == 0);
  CHECK(hidden(1.5f, 0.3f) == 1);
}

TEST_CASE("amid speckle, an opaque object hides what is behind it, and a dithered veil does not") {
  const Formula object = left_of(48.5), post = rest_of(left_of(52.5));
  const Plane matte = draw(frame, object);
  const auto hidden = [&](const Formula& z) {
    const Depth depth{draw(frame, z), 0, Plane(frame, 40.0f), Plane(frame, 1.0f)};
    const Plane found = kernels::find_occluders(matte.view(), depth, {}, frame);
    float sum = 0;
    for (int y = frame.y0; y < frame.y1; ++y) sum += std::accumulate(found.at(53, y), found.at(85, y), 0.0f);
    return sum / static_cast<float>(32 * frame.height());
  };
  CHECK(hidden([&](int x, int y) { return post(x, y) > 0 ? 5.0f : 10.0f; }) == 1);
  CHECK(hidden(sampled([&](int x, int y) { return 0.3f * post(x, y); }, 5, 10)) == 0);
  CHECK(hidden([&](int x, int y) { return post(x, y) > 0 && (x + y) % 2 == 0 ? 5.0f : 10.0f; }) == 0);
}

TEST_CASE("moving an orthographic camera back changes no occlusion") {
  const Plane matte = draw(frame, [](int x, int y) { return x < 56 ? disc(48, 24, 12)(x, y) : 0; });
  for (const float back : {0.0f, 1000.0f}) {
    const Formula z = [&](int x, int y) {
      if (x >= 56 && x < 62) return back + 9.5f;                           // A bar in front.
      return back + (*matte.at(x, y) > 0 ? 10 : 10 - 0.1f * (y - 35.0f));  // A floor that runs up to its foot.
    };
    const Plane occluders = kernels::find_occluders(matte.view(), {draw(frame, z), 10}, {}, frame);
    CHECK(*occluders.at(61, 24) == 1);
    CHECK(*occluders.at(48, 46) == 0);
  }
}

TEST_CASE("a blurred occluder has its coverage, though each pixel's depth is one sample") {
  const Formula object = left_of(48, 14);
  const Plane matte = draw(frame, object);
  for (const float other : {5.0f, 20.0f}) {
    const Plane truth = draw(frame, other < 10 ? rest_of(object) : constant(0));
    const Formula noise = [](int x, int) { return std::abs(x - 48) < 16 ? 40 : 0; };
    const Depth depth{draw(frame, sampled(object, 10, other)), 0, draw(frame, noise), draw(frame, noise)};
    const kernels::Reading reading = read_frame(kernels::Coverage(matte.view(), frame), &depth, nullptr);
    const Plane found = kernels::find_occluders(matte.view(), depth, *reading.softness, frame);
    CHECK(test::largest_difference(found, truth) < 0.1);
  }
}

}  // namespace core_outline
