#include "kernels/reading/reading.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "kernels/lines/relief.h"
#include "kernels/surface/facing.h"
#include "tests/support/scene.h"
#include "tests/support/twins.h"

namespace kernels_reading {

using namespace limn::kernels;
using namespace limn::test;

namespace {

const Box frame{-5, 3, 155, 123};

/// The objects are numbered from 1.
Coverage pass_of(const std::vector<Formula>& objects, const Box& box = frame) {
  Coverage pass(box);
  for (int y = box.y0; y < box.y1; ++y) {
    std::vector<Coverage::Run> runs;
    for (std::uint32_t id = 1; id <= objects.size(); ++id) {
      for (int x = box.x0; x < box.x1; ++x) runs.push_back({x, x + 1, {id, objects[id - 1](x, y)}});
    }
    pass.set_row(y, runs);
  }
  return pass;
}

Plane shape_of(const Reading& reading, std::uint32_t id) {
  return reading.strata[reading.stratum_for(id)].shapes->matte(frame, [=](std::uint32_t other) { return other == id; });
}

float visibility_of(const Reading& reading, std::uint32_t id, Point at) {
  return visibility_at(*reading.strata[reading.stratum_for(id)].visibility, at);
}

Formula blurred_disc(double sigma, float level = 1) {
  return [=](int x, int y) {
    return static_cast<float>(level * std::erfc((std::hypot(x - 75, y - 63) - 32) / sigma / std::sqrt(2)) / 2);
  };
}

}  // namespace

TEST_CASE("coverage gives back what it was given") {
  std::mt19937 random(2);
  for (const Box& box : awkward_boxes()) {
    const Plane first = draw(box, [&](int, int) { return std::array{0.0f, 0.0f, 0.25f, 1.0f}[random() % 4]; });
    const Plane second =
        draw(box, [&](int x, int y) { return (1 - *first.at(x, y)) * static_cast<float>(random() % 3) / 2; });
    const Coverage pass =
        pass_of({[&](int x, int y) { return *first.at(x, y); }, [&](int x, int y) { return *second.at(x, y); }}, box);
    CHECK(same_bits(draw(box, [&](int x, int y) { return pass.of(1, {x, y}); }), first));
    CHECK(same_bits(pass.matte(box, [](std::uint32_t id) { return id == 2; }), second));
    const Coverage both = pass.relabelled(box, [](std::uint32_t) { return 7; });
    Plane rows(box);
    for (int y = box.y0; y < box.y1; ++y) both.copy_row(7, box.x0, box.x1, y, rows.row(y));
    CHECK(same_bits(rows, draw(box, [&](int x, int y) { return *first.at(x, y) + *second.at(x, y); })));
  }
}

TEST_CASE("a see-through shape is its coverage over its level, whatever that is") {
  for (const float level : {0.1f, 0.25f, 0.5f, 0.75f, 1.0f}) {
    const Formula shape = disc(75, 63, 30);
    const Reading reading = read_frame(pass_of({[&](int x, int y) { return level * shape(x, y); }}), nullptr, nullptr);
    CHECK(largest_difference(shape_of(reading, 1), draw(frame, shape)) < 0.05);
    CHECK(visibility_of(reading, 1, {105, 63}) == doctest::Approx(level));
    CHECK(reading.softness->empty());
    CHECK(reading.is_opaque() == (level == 1));
  }
}

TEST_CASE("a wide blur from few samples is softness too, also where it passes behind something") {
  const Formula head = [](int x, int y) {
    return static_cast<float>(std::erfc((std::hypot(x - 75, y - 35) - 22) / 3) / 2);
  };
  for (const unsigned seed : {1U, 2U, 3U}) {
    for (const double sigma : {6.0, 9.0, 12.0}) {
      INFO("seed ", seed, " sigma ", sigma);
      std::mt19937 random(seed);
      const Plane ground = draw(frame, [&](int x, int y) {
        constexpr int samples = 16;
        const double share = std::erfc((65 - y) / sigma / std::sqrt(2)) / 2 * (1 - head(x, y));
        float hits = 0;
        for (int i = 0; i < samples; ++i) hits += static_cast<double>(random() % 10000) + 0.5 < 10000 * share ? 1 : 0;
        return std::min(hits / samples, 1 - head(x, y));
      });
      const Reading reading =
          read_frame(pass_of({head, [&](int x, int y) { return *ground.at(x, y); }}), nullptr, nullptr);
      CHECK(largest_difference(shape_of(reading, 2), ground) < 0.15);
      for (const double x : {5.0, 25.0, 125.0, 145.0})
        CHECK(reading.softness->at({x, 65}) == doctest::Approx(sigma).epsilon(0.35));
    }
  }
}

TEST_CASE("a see-through strip has its shape from 7 pixels wide") {
  const Formula strip = [](int x, int) { return x >= 40 && x < 47 ? 1.0f : 0.0f; };
  const Reading reading = read_frame(pass_of({[&](int x, int y) { return 0.3f * strip(x, y); }}), nullptr, nullptr);
  CHECK(largest_difference(shape_of(reading, 1), draw(frame, strip)) < 0.01);
}

TEST_CASE("blur is softness, and no loss of visibility") {
  for (const double sigma : {2.0, 4.0, 9.0}) {
    for (const float level : {0.4f, 1.0f}) {
      INFO("sigma ", sigma, " level ", level);
      const Reading reading = read_frame(pass_of({blurred_disc(sigma, level)}), nullptr, nullptr);
      CHECK(reading.softness->at({107, 63}) == doctest::Approx(sigma).epsilon(0.15));
      CHECK(std::abs(visibility_of(reading, 1, {107, 63}) - level) < 0.03);
    }
  }
}

TEST_CASE("a pane that the depth shows is taken out of the depth behind it") {
  const Formula pane = [](int x, int y) { return x > 60 && x < 140 && y > 15 && y < 110 ? 0.3f : 0.0f; },
                ball = disc(60, 63, 30);
  std::mt19937 random(4);
  const Depth depth{draw(frame, [&](int x, int y) {
    const bool is_hit = ball(x, y) > 0.5f;
    return pane(x, y) > 0 && (!is_hit || random() % 3 == 0) ? 2 : is_hit ? 5 : background_depth;
  })};
  const Reading reading =
      read_frame(pass_of({pane, [&](int x, int y) { return ball(x, y) * (1 - pane(x, y)); }}), &depth, nullptr);
  const Plane& behind = reading.strata[reading.stratum_for(2)].depth_or(&depth)->z;
  for (int x = 35; x < 88; ++x) CHECK(*behind.at(x, 63) == 5);
  for (int x = 93; x < 150; ++x) CHECK(*behind.at(x, 63) == background_depth);
  CHECK(*reading.strata[reading.stratum_for(1)].depth_or(&depth)->z.at(120, 63) == 2);
}

TEST_CASE("a pane and what is seen through it each keep their whole shape") {
  for (const float opacity : {0.3f, 0.5f, 0.7f}) {
    const Formula pane = [](int x, int y) { return x > 60 && x < 140 && y > 15 && y < 110 ? 1.0f : 0.0f; },
                  ball = disc(60, 63, 30);
    const Reading reading = read_frame(pass_of({[&](int x, int y) { return opacity * pane(x, y); },
                                                [&](int x, int y) { return ball(x, y) * (1 - opacity * pane(x, y)); }}),
                                       nullptr, nullptr);
    CHECK(reading.stratum_for(1) != reading.stratum_for(2));
    CHECK(largest_difference(shape_of(reading, 1), draw(frame, pane)) < 0.01);
    CHECK(*shape_of(reading, 2).at(61, 63) == 1);
    CHECK(visibility_of(reading, 2, {90, 63}) == doctest::Approx(1 - opacity));
    CHECK(visibility_of(reading, 2, {30, 63}) == 1);
    CHECK(reading.softness->empty());
  }
}

TEST_CASE("ground that fades into fog is neither blurred nor cut short") {
  const Formula z = [](int, int y) { return y > 40 ? 400.0f / static_cast<float>(y - 40) : background_depth; };
  const Depth depth{draw(frame, z)};
  const Formula seen = [&](int x, int y) { return std::exp(-std::max(z(x, y) - 6, 0.0f) / 8); };
  const Reading reading = read_frame(pass_of({seen}), &depth, nullptr);
  CHECK(reading.softness->empty());
  CHECK(*shape_of(reading, 1).at(50, 58) == 1);
  for (const int y : {41, 58, 70}) CHECK(std::abs(*reading.visibility->at(50, y) - seen(50, y)) < 0.03);
}

TEST_CASE("an object that is missing from the picture's alpha has no shape") {
  const Formula ball = disc(75, 63, 20), floor = [&](int x, int y) { return y > 60 ? 1 - ball(x, y) : 0; };
  const Plane alpha = draw(frame, [&](int x, int y) { return std::max(ball(x, y), 0.6f * disc(95, 85, 15)(x, y)); });
  const Reading reading = read_frame(pass_of({ball, floor}), nullptr, &alpha);
  CHECK(reading.strata[0].shapes->label({95, 90}) == 0);
  CHECK(*reading.visibility->at(20, 61) == 0);
  CHECK(*reading.visibility->at(75, 82) == 1);
}

TEST_CASE("merging detail closes strands into a mass and drops a stray one, only where it is asked to") {
  const Formula hair = [](int x, int) { return (x >= 40 && x < 100 && x % 3 != 0) || x == 20 ? 1.0f : 0.0f; };
  const auto upper = std::make_shared<Plane>(Box{frame.x0, frame.y0, frame.x1, 40}, 1.0f);
  const Coverage merged = merge_detail(pass_of({hair}), {6, upper});
  for (int x = 44; x < 96; ++x) CHECK(merged.label({x, 20}) == 1);
  CHECK(merged.of(1, {20, 20}) == 0);
  for (int x = 0; x < 120; ++x) CHECK(merged.of(1, {x, 80}) == hair(x, 80));
}

TEST_CASE("the relief's least rises and the shape's normals match their scalar twins") {
  for (const Box& box : awkward_boxes()) {
    const Formula z = [](int x, int y) { return 5 + 0.01f * static_cast<float>(x) - 0.02f * static_cast<float>(y); };
    const Depth depth{draw(box, z), 20, draw(box, noise(2))};
    const LineCamera camera{.units_per_pixel = 0.05};
    const auto rises = [&] {
      Plane out(box);
      for (int y = box.y0; y < box.y1; ++y) Relief(depth, camera).least_rises(y, occluding_step, out.row(y));
      return out;
    };
    check_twin(rises, draw(box, [&](int x, int y) { return depth.least_step(z(x, y), x, y); }), 1e-6f);
    const Box corners{box.x0, box.y0, box.x1 - 1, box.y1 - 1};
    if (corners.empty()) continue;
    const std::array normal{-0.2f, 0.4f, 1.0f};
    for (int c = 0; c < 3; ++c)
      check_twin([&] { return std::move(shape_normals(Relief(depth, camera), 0.1f)[c]); },
                 Plane(corners, normal[c] / std::sqrt(1.2f)), 1e-4f);
  }
}

TEST_CASE("the facing rim matches its scalar twin") {
  const FacingRim rim{2.5f, {0.3f, -0.2f, 1}, 0, std::array{0.6f, 0.8f}};
  const auto twin = [](const std::vector<double>& n) {
    const double facing = (0.3 * n[0] - 0.2 * n[1] + n[2]) / std::sqrt(1.13);
    const double right = n[0] - facing * 0.3 / std::sqrt(1.13), up = n[1] + facing * 0.2 / std::sqrt(1.13);
    return std::pow(1 - facing, 2.5) * std::max((0.6 * right + 0.8 * up) / std::hypot(right, up), 0.0);
  };
  check_row_twin(
      3, 0.1f, 0.55f,
      [&](const Rows& n, float* out, int count) {
        facing_rim({n[0], n[1], n[2]}, rim, out, count);
      },
      twin, 1e-4f);
}

}  // namespace kernels_reading
