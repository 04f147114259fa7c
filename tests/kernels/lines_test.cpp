#include <doctest/doctest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "kernels/lines/find_strokes.h"
#include "kernels/lines/hysteresis.h"
#include "kernels/lines/line_set.h"
#include "kernels/lines/steady.h"
#include "kernels/surface/depth_noise.h"
#include "tests/support/scene.h"
#include "tests/support/twins.h"

namespace kernels_lines {

using namespace limn::kernels;
using namespace limn::test;

namespace {

using Distance = std::function<double(Point)>;
constexpr double degree = std::numbers::pi / 180;
const Box frame{-7, 5, 93, 105};
const Point middle{43.3, 54.6};

double from_middle(double x, double y) { return std::hypot(x - middle.x, y - middle.y); }

/// How far a point is to one side of a line through the middle.
double beside(double x, double y, double degrees) {
  return (y - middle.y) * std::cos(degrees * degree) - (x - middle.x) * std::sin(degrees * degree);
}

Distance off_circle(double radius) {
  return [radius](Point at) { return std::abs(from_middle(at.x, at.y) - radius); };
}

Coverage index_pass(const Formula& index, const Box& box = frame) {
  Coverage pass(box);
  for (int y = box.y0; y < box.y1; ++y) {
    for (int x = box.x0; x < box.x1; ++x) {
      const Coverage::Share whole{static_cast<std::uint32_t>(index(x, y)), 1};
      pass.set(x, x + 1, y, {&whole, whole.id != 0 ? 1U : 0U});
    }
  }
  return pass;
}

Coverage mask_of(const Plane& matte) { return {matte.view(), matte.box()}; }

/// The passes with their reading, as ink has them.
LinePasses read(Coverage objects, const Depth* depth = nullptr) {
  const Box box = objects.box();
  const Reading reading = read_frame(std::move(objects), depth, nullptr);
  return {.objects = reading.strata, .depth = depth, .reading = reading, .frame = box};
}

/// Normals that are turned about the y axis by that many degrees.
Vectors tilted(const Formula& degrees, const Box& box = frame) {
  return {draw(box, [&](int x, int y) { return static_cast<float>(std::sin(degrees(x, y) * degree)); }),
          Plane(box, 0.0f),
          draw(box, [&](int x, int y) { return static_cast<float>(std::cos(degrees(x, y) * degree)); })};
}

Strokes steps_in(const Depth& depth) {
  return find_strokes({.depth = &depth, .frame = depth.z.box()}, {{LineKind::depth}});
}

double worst(const Strokes& strokes, const Distance& distance) {
  double most = 0;
  for (const Stroke& stroke : strokes) {
    for (const StrokePoint& point : stroke.points) most = std::max(most, distance(point.at));
  }
  return most;
}

/// Length times strength.
double ink(const Strokes& strokes) {
  double sum = 0;
  for (const Stroke& stroke : strokes) {
    for (std::size_t i = stroke.closed ? 0 : 1; i < stroke.points.size(); ++i) {
      const StrokePoint &a = stroke.points[i], &b = stroke.points[(i > 0 ? i : stroke.points.size()) - 1];
      sum += std::hypot(a.at.x - b.at.x, a.at.y - b.at.y) * (a.strength + b.strength) / 2;
    }
  }
  return sum;
}

void check_ring(const Strokes& strokes, double radius, double tolerance) {
  REQUIRE(strokes.size() == 1);
  CHECK(strokes[0].closed);
  CHECK(worst(strokes, off_circle(radius)) < tolerance);
  CHECK(ink(strokes) == doctest::Approx(2 * std::numbers::pi * radius).epsilon(0.1));
}

std::vector<double> numbers_of(const Strokes& strokes) {
  std::vector<double> numbers;
  for (const Stroke& stroke : strokes) {
    for (const StrokePoint& point : stroke.points)
      numbers.insert(numbers.end(), {point.at.x, point.at.y, point.strength, point.softness});
  }
  return numbers;
}

}  // namespace

TEST_CASE("a disc is one closed stroke of its true size, with the disc in front") {
  for (const double radius : {3.2, 9.0, 35.0}) {
    INFO("radius ", radius);
    const Formula inside = [&](int x, int y) { return from_middle(x, y) < radius ? 1.0f : 0.0f; };
    const Depth depth{draw(frame, [&](int x, int y) { return 9 - 4 * inside(x, y); })};
    check_ring(find_strokes(read(mask_of(draw(frame, disc(middle.x, middle.y, radius)))), {}), radius, 0.15);
    for (const Strokes& strokes : {find_strokes(read(index_pass(inside)), {}), steps_in(depth)}) {
      check_ring(strokes, radius, 0.4);
      for (const StrokePoint& point : strokes[0].points)
        CHECK(inside(point.front.x, point.front.y) - inside(point.behind.x, point.behind.y) == 1);
    }
    CHECK(steps_in(depth)[0].points[0].depth == 5);
  }
}

TEST_CASE("stair steps become straight lines, which stay apart at 3 pixels and run off the frame") {
  for (const double angle : {4.0, 21.0, 38.0, 77.0, 130.0}) {
    INFO("angle ", angle);
    const Depth depth{
        draw(frame, [&](int x, int y) { return 10.0f + (beside(x, y, angle) > 0) + (beside(x, y, angle) > 3); })};
    const Strokes strokes = steps_in(depth);
    REQUIRE(strokes.size() == 2);
    CHECK(worst(strokes, [&](Point at) { return std::abs(std::abs(beside(at.x, at.y, angle) - 1.5) - 1.5); }) < 0.15);
    for (const Stroke& stroke : strokes) {
      CHECK_FALSE((stroke.first_is_free || stroke.last_is_free));
      CHECK(stroke.points[stroke.points.size() / 2].strength > 0.95f);
    }
  }
}

TEST_CASE("a square keeps its corners") {
  const auto off_square = [](Point at) {
    return std::max(std::abs(beside(at.x, at.y, 17)), std::abs(beside(at.x, at.y, 107))) - 25;
  };
  Coverage index = index_pass([&](int x, int y) { return off_square({1.0 * x, 1.0 * y}) < 0 ? 1.0f : 0.0f; });
  const Strokes strokes = find_strokes(read(std::move(index)), {});
  CHECK(worst(strokes, [&](Point at) { return std::abs(off_square(at)); }) < 0.6);
  CHECK(worst(strokes, off_circle(0)) > 25 * std::sqrt(2) - 1);
}

TEST_CASE("a line goes through a junction, and the one that meets it has no free end") {
  Coverage index = index_pass([](int x, int y) { return beside(x, y, 10) < 0 ? 1.0f : x < 40 ? 2.0f : 3.0f; });
  const Strokes strokes = find_strokes(read(std::move(index)), {});
  REQUIRE(strokes.size() == 2);
  for (const Stroke& stroke : strokes) CHECK_FALSE((stroke.first_is_free || stroke.last_is_free));
  CHECK(std::max(ink({strokes[0]}), ink({strokes[1]})) > 100);
}

TEST_CASE("a ledge that sinks into the ground ends free, and a speck is no line") {
  const Depth depth{draw(frame, [](int x, int y) {
    const float ledge = y > 50 ? std::max(0.0f, 0.1f - 0.002f * static_cast<float>(std::abs(x - 40))) : 0;
    return 10 + (x == 20 && y == 20 ? 1 : ledge);
  })};
  const Strokes strokes = steps_in(depth);
  REQUIRE(strokes.size() == 1);
  CHECK((strokes[0].first_is_free && strokes[0].last_is_free));
  CHECK(strokes[0].points[0].strength < 0.5f);
}

TEST_CASE("a long line goes on where its evidence is weak, but not across a pole in front of it") {
  const Box wide{0, 0, 240, 60};
  const Depth crossed{draw(wide, [](int x, int y) { return std::abs(x - 120) < 4 ? 3.0f : y < 30 ? 10.0f : 9.0f; })};
  CHECK(worst(steps_in(crossed), [](Point at) { return 3.5 - std::abs(at.x - 120); }) < 1);

  const auto ledge = [&](float at_ends) {  // In the middle, the step is 0.7 of the least that starts a line.
    return steps_in({draw(wide, [&](int x, int y) {
      return 10 - (y < 30 ? 0 : std::abs(x - 120) < 20 ? 0.035f : at_ends);
    })});
  };
  CHECK(ledge(0.035f).empty());
  const Strokes carried = ledge(0.06f);
  REQUIRE(carried.size() == 1);
  CHECK(carried[0][120].strength > 0.5f);
}

TEST_CASE("a stretch is as strong as the length of line around it, and the frame's edge is no end") {
  const auto faded = [](int first, int count) {
    Stroke stroke;
    for (int x = first; x < first + count; ++x) stroke.points.push_back({.at = {1.0 * x, 50}});
    fade_short_stretches(stroke, frame);
    return stroke;
  };
  CHECK(faded(30, 2)[0].strength == 0);
  CHECK(faded(30, 5)[2].strength == doctest::Approx(Smoothstep{1, 8}(4)));
  const Stroke from_edge = faded(frame.x0, 40);
  CHECK(from_edge[0].strength == 1);
  CHECK(from_edge[20].strength == 1);
  CHECK(from_edge[39].strength == doctest::Approx(Smoothstep{1, 8}(5.5)));
}

TEST_CASE("a line that crosses another stays whole, and a flank of one of its own kind fades") {
  const auto line = [](Point from, Point way, int count) {
    Stroke stroke{.kind = LineKind::creases};
    for (int i = 0; i < count; ++i) stroke.points.push_back({.at = from + way * i});
    return stroke;
  };
  LineSet set{frame};
  merge_into(set, {line({10, 50.4}, {1, 0}, 60), line({40, 30}, {0, 1}, 40), line({15, 51.8}, {1, 0}, 15)});
  REQUIRE(set.lines.size() == 2);
  CHECK(set.lines[1].size() == 40);
}

TEST_CASE("where many objects blur together, none of their borders is sharp") {
  constexpr double sigma = 4;
  std::mt19937 random(3);
  const auto sample = [&](int x, int y) {  // One of five wedges, from a place that the blur picks.
    const auto offset = [&] { return sigma * (static_cast<double>(random() % 1000 + random() % 1000) / 408 - 2.45); };
    const double dx = x + offset() - middle.x, dy = y + offset() - middle.y;
    return 1 + static_cast<std::uint32_t>((std::atan2(dy, dx) / degree + 180) / 72.01);
  };
  const Depth depth{draw(frame, [&](int x, int y) { return static_cast<float>(4 + sample(x, y)); })};
  Coverage wedges(frame);
  for (int y = frame.y0; y < frame.y1; ++y) {
    for (int x = frame.x0; x < frame.x1; ++x) {
      constexpr int samples = 64;
      std::vector<Coverage::Share> shares;
      for (int i = 0; i < samples; ++i) add_share(shares, {sample(x, y), 1.0f / samples});
      wedges.set(x, x + 1, y, shares);
    }
  }
  const Strokes strokes = find_strokes(read(std::move(wedges), &depth), {{LineKind::objects}});
  REQUIRE(ink(strokes) > 150);
  float least = sigma;
  for (const Stroke& stroke : strokes) {
    for (const StrokePoint& point : stroke.points) least = std::min(least, point.softness);
  }
  CHECK(least > 1);
}

TEST_CASE("a line grows with its evidence, and is whole at the threshold") {
  double step_before = 0, crease_before = 0;
  for (int percent = 70; percent <= 102; ++percent) {
    const float share = static_cast<float>(percent) / 100;
    const double step = ink(steps_in({draw(frame, [&](int x, int) { return x > 40 ? 1 + 0.005f * share : 1; })}));
    const Vectors normals = tilted([&](int x, int) { return x > 40 ? 40 * share : 0; });
    const double crease = ink(find_strokes({.normals = &normals, .frame = frame, .frame_height = 540}, {}));
    for (const double growth : {step - step_before, crease - crease_before}) CHECK((growth > -0.01 && growth < 25));
    step_before = step;
    crease_before = crease;
  }
  CHECK(step_before == doctest::Approx(100));
  CHECK(crease_before == doctest::Approx(100));
}

TEST_CASE("no plane or fold is a step in depth, at any scale") {
  for (const float scale : {1e-3f, 1.0f, 1e5f}) {
    CHECK(steps_in({draw(frame, [&](int x, int y) {
            return scale / static_cast<float>(1 + 0.02 * std::abs(beside(x, y, 30)));
          })}).empty());
  }
}

TEST_CASE("depth's levels and noise are no lines, but an edge among them is") {
  const auto scene = [](int x, int y) { return from_middle(x, y) < 30 ? 6 : 9 + 0.031f * static_cast<float>(y); };
  const Formula jitter = noise(3);
  check_ring(steps_in({draw(frame, [&](int x, int y) { return std::round(scene(x, y) / 0.2f) * 0.2f; }), 0,
                       Plane(frame, 0.2f)}),
             30, 0.4);
  check_ring(
      steps_in({draw(frame, [&](int x, int y) { return scene(x, y) + 0.2f * jitter(x, y); }), 0, Plane(frame, 0.2f)}),
      30, 0.4);
}

TEST_CASE("anti-aliased depth gives one solid line") {
  check_ring(
      steps_in({draw(
          frame, [](int x, int y) { return static_cast<float>(9 + 2 * std::erf((from_middle(x, y) - 30) / 0.8)); })}),
      30, 0.4);
}

TEST_CASE("moving an orthographic camera back changes no line") {
  const auto seen_from = [](float distance) {
    const Depth depth{
        draw(frame,
             [&](int x, int y) { return distance + (y > 70 ? 0.5f : static_cast<float>(std::abs(x - 40)) / 16); }),
        6.25f};
    return find_strokes({.depth = &depth, .camera = {.units_per_pixel = 1.0 / 16}, .frame = frame},
                        {{LineKind::depth, LineKind::folds}});
  };
  CHECK(ink(seen_from(8)) > 140);
  CHECK(numbers_of(seen_from(8)) == numbers_of(seen_from(2048)));
}

TEST_CASE("a fold is placed within its pixel, and drawn by its true angle") {
  constexpr double focal_length = 150;
  for (const double angle : {25.0, 50.0, 90.0}) {
    INFO("angle ", angle);
    const Depth roof{draw(frame, [&](int x, int y) {
      return static_cast<float>(7 / (1 - std::tan(angle * degree / 2) * std::abs(beside(x, y, 63)) / focal_length));
    })};
    const Strokes strokes =
        find_strokes({.depth = &roof, .camera = {focal_length, 0, middle}, .frame = frame}, {{LineKind::folds}});
    CHECK(strokes.size() == (angle > 40 ? 1 : 0));
    CHECK(worst(strokes, [](Point at) { return std::abs(beside(at.x, at.y, 63)); }) < 0.1);
    CHECK(ink(find_strokes({.depth = &roof, .frame = frame}, {{LineKind::folds}})) ==
          doctest::Approx(ink(strokes)).epsilon(0.02));
  }
}

TEST_CASE("the levels of a rounded depth are no folds") {
  constexpr float level = 0.05f;
  const Plane z =
      draw(frame, [](int x, int) { return std::round((9 + 0.004f * static_cast<float>(x)) / level) * level; });
  const auto folds = [](const Depth& depth) {
    return ink(find_strokes({.depth = &depth, .camera = {600}, .frame = frame}, {{LineKind::folds}}));
  };
  CHECK(folds({z.copy()}) > 100);
  CHECK(folds({z.copy(), 0, Plane(frame, level)}) == 0);
}

TEST_CASE("in a large frame sharp creases stay apart, and a rounded one is a line too") {
  const Vectors normals = tilted([](int x, int) {
    return x < 50 ? (x > 20 && x < 24 ? 70.0f : 0) : std::clamp(static_cast<float>(x - 60) * 8, 0.0f, 64.0f);
  });
  CHECK(find_strokes({.normals = &normals, .frame = frame, .frame_height = 540}, {}).size() == 2);
  const Strokes strokes = find_strokes({.normals = &normals, .frame = frame, .frame_height = 1080}, {});
  CHECK(strokes.size() == 3);
  CHECK(ink(strokes) == doctest::Approx(300).epsilon(0.05));
}

TEST_CASE("a line that several kinds find is given once, and names them") {
  const Formula inside = [](int x, int y) { return from_middle(x, y) < 30 ? 1.0f : 0.0f; };
  const Plane matte = draw({10, 20, 80, 90}, inside);
  const Depth depth{draw(frame, [&](int x, int y) { return 9 - inside(x, y); })};
  LinePasses evidence = read(index_pass(inside), &depth);
  evidence.materials = read(index_pass([&](int x, int y) { return inside(x, y) * (x > 40 ? 2.0f : 1.0f); })).objects;
  evidence.silhouette = read(mask_of(matte)).objects;
  const Strokes strokes =
      find_strokes(evidence, {{LineKind::silhouette, LineKind::objects, LineKind::materials, LineKind::depth}});
  REQUIRE(strokes.size() == 2);
  CHECK(strokes[0].kind == LineKind::silhouette);
  for (const StrokePoint& point : strokes[0].points)
    CHECK(point.also == LineKinds{LineKind::objects, LineKind::materials, LineKind::depth});
  CHECK(strokes[1].kind == LineKind::materials);
  CHECK(ink({strokes[1]}) == doctest::Approx(60).epsilon(0.05));
}

TEST_CASE("a wire is one stroke along its middle") {
  const Plane mask =
      draw(frame, [](int x, int y) { return static_cast<float>(0.6 * std::max(0.0, 1 - std::abs(beside(x, y, 70)))); });
  Strokes strokes = find_strokes(read(mask_of(mask)), {});
  std::erase_if(strokes,
                [](const Stroke& stroke) { return stroke.size() < 10 && !stroke.closed; });  // The frame cuts beads.
  REQUIRE(strokes.size() == 1);
  CHECK(worst(strokes, [](Point at) { return std::abs(beside(at.x, at.y, 70)); }) < 0.15);
  CHECK(strokes[0].points[50].half_thickness == doctest::Approx(0.3).epsilon(0.03));
  CHECK(strokes[0].points[50].wire() == 1);
}

TEST_CASE("the dots that a wire leaves in an index pass are one stroke") {
  const Strokes strokes =
      find_strokes(read(index_pass([](int x, int y) { return std::abs(beside(x, y, 70)) < 0.25; })), {});
  const Stroke longest = std::ranges::max(strokes, {}, &Stroke::size);
  CHECK(longest.extent() > 95);
  CHECK(worst({longest}, [](Point at) { return std::abs(beside(at.x, at.y, 70)); }) < 0.3);
}

TEST_CASE("random samples under a blur give one soft line") {
  constexpr double sigma = 2.5;
  std::mt19937 random(5);
  const auto coverage = [&](int x, int y) {
    return static_cast<float>(std::erfc((from_middle(x, y) - 30) / sigma / std::sqrt(2)) / 2);
  };
  const Plane hits = draw(frame, [&](int x, int y) {
    return static_cast<float>(random() % 1000) < 1000 * coverage(x, y) - 0.5f ? 1.0f : 0.0f;
  });
  const Formula hit = [&](int x, int y) { return *hits.at(x, y); }, jitter = noise(1);
  Depth depth{
      draw(frame, [&](int x, int y) { return hit(x, y) > 0 ? 5 + 0.05f * jitter(x, y) : 9 + 0.3f * jitter(x, y); })};
  measure_noise(depth);
  const LineSettings all{{LineKind::objects, LineKind::depth, LineKind::folds}};
  const Strokes soft = find_strokes(read(mask_of(draw(frame, coverage)), &depth), all);
  check_ring(soft, 30, 0.3);
  for (const StrokePoint& point : soft[0].points) CHECK(point.softness == doctest::Approx(sigma).epsilon(0.2));
  check_ring(find_strokes(read(index_pass(hit), &depth), all), 30, 1.5);
  CHECK(worst(steps_in(depth), off_circle(30)) < 3);
}

TEST_CASE("a line that moves by parts of a pixel follows, and keeps its strength") {
  for (double moved = 0; moved < 1.3; moved += 0.13) {
    const Strokes strokes = find_strokes(read(mask_of(draw(frame, disc(middle.x + moved, middle.y, 20)))), {});
    CHECK(worst(strokes, [&](Point at) { return std::abs(from_middle(at.x - moved, at.y) - 20); }) < 0.1);
    CHECK(ink(strokes) == doctest::Approx(40 * std::numbers::pi).epsilon(0.005));
  }
}

TEST_CASE("a painted border is a line, by its contrast") {
  for (const float contrast : {0.03f, 0.2f}) {
    const Formula paint = [&](int x, int y) { return 0.4f + contrast * disc(middle.x, middle.y, 30)(x, y); };
    const Vectors albedo{draw(frame, paint), draw(frame, paint), Plane(frame, 0.5f)};
    const Strokes strokes = find_strokes({.albedo = &albedo, .frame = frame}, {{LineKind::albedo}});
    if (contrast < 0.1) CHECK(strokes.empty());
    if (contrast > 0.1) check_ring(strokes, 30, 0.2);
  }
}

TEST_CASE("crowded lines may be less wide than the contour of something large beside them") {
  const Formula blade = [](int x, int y) { return y > 60 && (x + 70) % 6 < 3 ? 1.0f : 0.0f; };
  const Formula near = [&](int x, int y) { return std::hypot(x - 43, y - 35) < 20 ? 1 : blade(x, y); };
  const Depth depth{draw(frame, [&](int x, int y) { return 9 - 4 * near(x, y); })};
  LinePasses evidence = read(index_pass(near), &depth);
  evidence.frame_height = 360;
  for (const Stroke& stroke : find_strokes(evidence, {{LineKind::objects}, 40, 0.005, true})) {
    for (const StrokePoint& point : stroke.points) {
      if (point.at.y < 50) CHECK(point.max_width > 20);
      if (point.at.y > 70 && point.at.x > 5 && point.at.x < 80) CHECK(point.max_width < 1);
    }
  }
}

TEST_CASE("steadying averages a line along its motion, and leaves no ghost of what is covered") {
  const auto line_at = [](double x) {
    Stroke stroke;
    for (int y = 20; y < 80; ++y) stroke.points.push_back({.at = {x, 1.0 * y}, .depth = 10});
    return Strokes{stroke};
  };
  const std::array<Plane, 2> back{Plane(frame, -3.0f), Plane(frame, 0.0f)}, on{Plane(frame, 3.0f), Plane(frame, 0.0f)};
  const Plane open(frame, 10.0f), covered(frame, 4.0f);
  const auto steady = [&](const Strokes& before, const Strokes& now, const Strokes& after, const Plane& z_before,
                          const Plane& z_now) {
    const auto lines = [&](const Strokes& strokes, const Plane& z) {
      return FrameLines{&strokes, &back, &on, &z, std::make_shared<LineIndex>(strokes, frame)};
    };
    std::array frames{lines(before, z_before), lines(now, z_now), lines(after, open)};
    for (const int k : {0, 1}) {
      frames[k].in_next = std::make_shared<Sightings>(sightings_of(frames[k], frames[k + 1], 1));
      frames[k + 1].in_previous = std::make_shared<Sightings>(sightings_of(frames[k + 1], frames[k], -1));
    }
    return steadied(frames, 1, frame);
  };
  const Strokes jittered = steady(line_at(37), line_at(40.6), line_at(43), open, open);
  REQUIRE(jittered.size() == 1);
  CHECK(worst(jittered, [](Point at) { return std::abs(at.x - 40.2); }) < 1e-3);
  CHECK(ink(jittered) == doctest::Approx(59));
  CHECK(ink(steady(line_at(37), {}, line_at(43), open, open)) == doctest::Approx(59 * 2 / 3.0));
  CHECK(steady(line_at(37), {}, line_at(43), open, covered).empty());
  CHECK(ink(steady({}, line_at(40), line_at(43), covered, open)) == doctest::Approx(59));
  CHECK(ink(steady({}, line_at(40), line_at(43), Plane(frame, NAN), open)) >= 59 * 2 / 3.0 - 0.1);
}

TEST_CASE("any passes of any size give sound strokes, and the same on every instruction set") {
  for (const Box& box : awkward_boxes()) {
    for (const int block : {1, 5}) {
      const auto blocks = [&](unsigned seed) {
        return [=, value = noise(seed)](int x, int y) { return value(x / block, y / block); };
      };
      const Depth depth{
          draw(box,
               [value = blocks(3)](int x, int y) { return value(x, y) > 0.8f ? background_depth : 1 + value(x, y); }),
          box.width() % 2 == 0 ? 2.0f : 0};
      const Vectors normals = tilted([value = blocks(4)](int x, int y) { return 180 * value(x, y); }, box);
      const auto find = [&] {
        LinePasses evidence = read(mask_of(draw(box, blocks(1))), &depth);
        evidence.materials =
            read(index_pass([value = blocks(2)](int x, int y) { return 3 * value(x, y); }, box)).objects;
        evidence.normals = evidence.albedo = &normals;
        evidence.frame_height = 1080;
        if (box.height() % 2 == 0) evidence.details = {{4, nullptr}};
        return find_strokes(evidence, {{LineKind::objects, LineKind::materials, LineKind::depth, LineKind::creases,
                                        LineKind::folds, LineKind::albedo},
                                       40,
                                       0.005,
                                       true});
      };
      const Strokes strokes = find();
      const auto is_sound = [&](const StrokePoint& point) {
        return std::isfinite(point.at.x + point.at.y + point.softness) && point.strength >= 0 && point.strength <= 1 &&
               box.contains(point.front.x, point.front.y) && box.contains(point.behind.x, point.behind.y);
      };
      for (const Stroke& stroke : strokes)
        CHECK((stroke.points.size() >= 2 && std::ranges::all_of(stroke.points, is_sound)));
      on_every_simd_target([&] { CHECK(numbers_of(find()) == numbers_of(strokes)); });
    }
  }
}

}  // namespace kernels_lines
