#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "kernels/color/albedo_guess.h"
#include "kernels/color/marks.h"
#include "kernels/color/tones.h"
#include "kernels/filter/cross_bilateral.h"
#include "kernels/image/rows.h"
#include "kernels/lines/corners.h"
#include "tests/support/twins.h"

namespace kernels_tones_and_marks {

using namespace limn::kernels;
using namespace limn::test;

namespace {

using Values = std::vector<double>;

/// One pass of the cross-bilateral filter.
Plane three_taps(const Plane& values, const Plane& guide, const Plane& trust, int dx, int dy, double strength) {
  return draw(values.box(), [&](int x, int y) {
    double total = *trust.at(x, y) + 1e-4, sum = total * *values.at(x, y);
    for (const int side : {-1, 1}) {
      const int way = values.box().contains(x + side * dx, y + side * dy) ? side : 0, u = x + way * dx,
                v = y + way * dy;
      const double weight = strength * *trust.at(u, v) /
                            std::pow(1 + std::pow((*guide.at(u, v) - *guide.at(x, y)) / guide_tolerance, 2), 2);
      total += weight;
      sum += weight * *values.at(u, v);
    }
    return static_cast<float>(sum / total);
  });
}

/// The share of 400 places across the pixel that are within a line.
double sampled_lines(double place, double pixel, double share) {
  int inside = 0;
  for (int i = 0; i < 400; ++i)
    inside += std::abs(std::remainder(place + pixel * (i - 199.5) / 400, 1)) < share / 2 ? 1 : 0;
  return inside / 400.0;
}

std::vector<Point> polygon(const std::vector<Point>& vertices) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const Point side = vertices[(i + 1) % vertices.size()] - vertices[i];
    for (int step = 0; step < length(side); ++step) points.push_back(vertices[i] + unit(side) * (step + 0.5));
  }
  return points;
}

}  // namespace

TEST_CASE("the rows of cel shading match their formulas") {
  check_row_twin(
      1, -1, 4, [](const Rows& in, float* out, int count) { square_root(in[0], out, count); },
      [](const Values& v) { return std::sqrt(std::max(v[0], 0.0)); });
  check_row_twin(
      2, 0, 0.01f, [](const Rows& in, float* out, int count) { find_matte_surface(in[0], in[1], 0.007f, out, count); },
      [](const Values& v) { return v[1] < 0.007f ? sat((v[0] - 0.001) / 0.003) : 0; });
  check_row_twin(
      4, 0.01f, 1,
      [](const Rows& in, float* out, int count) { surface_coverage(in[0], in[1], in[2], in[3], out, count); },
      [](const Values& v) { return v[0] * std::lerp(sat(v[2] / v[3]), 1.0, v[1]); });
  check_row_twin(
      2, 0, 1, [](const Rows& in, float* out, int count) { reflected_share(in[0], in[1], 0.8f, out, count); },
      [](const Values& v) { return sat((0.45 - v[0] / 0.8 + 1.6 * v[1]) / 0.25); });
  check_row_twin(
      1, -1, 3, [](const Rows& in, float* out, int count) { normalise_light(in[0], 0.2f, 1.2f, out, count); },
      [](const Values& v) { return std::clamp(v[0] - 0.2, -0.25, 1.25); });
  for (const Box& box : awkward_boxes()) {
    const Plane light = draw(box.grown(1), noise(3));
    const auto kernel = [&] {
      Plane out(box);
      for (int y = box.y0; y < box.y1; ++y) {
        flat_tones({light.at(box.x0, y - 1), light.at(box.x0, y), light.at(box.x0, y + 1)}, std::array{0.3f, 0.6f},
                   0.1f, out.row(y), box.width());
      }
      return out;
    };
    const auto twin = [&](int x, int y) {
      const double span = 0.104 + 0.6 * std::hypot(*light.at(x + 1, y) - *light.at(x - 1, y),
                                                   *light.at(x, y + 1) - *light.at(x, y - 1));
      return static_cast<float>(sat((*light.at(x, y) - 0.3) / span + 0.5) + sat((*light.at(x, y) - 0.6) / span + 0.5)) /
             2;
    };
    check_twin(kernel, draw(box, twin), 1e-5f);
  }
}

TEST_CASE("the cross-bilateral filter matches its twin") {
  for (const Box& box : awkward_boxes()) {
    const Plane values = draw(box, noise(1)), trust = draw(box, noise(2));
    const Plane guide = draw(box, [](int x, int y) { return 0.1f * noise(3)(x, y); });
    Plane twin = values.copy();
    for (const auto& [dx, dy] : {std::pair{1, 0}, {0, 1}, {1, 0}, {0, 1}, {2, 0}})
      twin = three_taps(twin, guide, trust, dx, dy, dx == 2 ? 1.25 / 5.5 : 0.5);
    check_twin([&] { return cross_bilateral(values.copy(), guide, trust, 1.5, 1); }, twin, 1e-4f);
  }
}

TEST_CASE("a guessed albedo is flat: the lit colour of each of an object's paints") {
  const Box box{0, 0, 80, 20};
  // The first object has three paints, of which the third is the first's hue, far darker.
  const std::array<std::array<float, 3>, 4> paints{
      {{0.8f, 0.3f, 0.1f}, {0.1f, 0.3f, 0.8f}, {0.016f, 0.006f, 0.002f}, {0.4f, 0.15f, 0.05f}}};
  const auto light = [](int y) { return std::min(1.7f - 0.07f * static_cast<float>(y), 1.0f); };
  Vectors color;
  for (int c = 0; c < 3; ++c) color[c] = draw(box, [&](int x, int y) { return paints[x / 20][c] * light(y); });
  std::vector<Region> objects(2);
  for (int y = 0; y < box.y1; ++y) {
    objects[0].push_back({0, y, 60, y + 1});
    objects[1].push_back({60, y, 80, y + 1});
  }
  const Vectors albedo = guess_albedo(color, objects);
  for (int c = 0; c < 3; ++c) {
    const auto share = [&](int x, int y) { return *albedo[c].at(x, y) / paints[x / 20][c]; };
    CHECK(largest_difference(draw(box, share), Plane(box, 0.95f)) < 0.03);
  }
}

TEST_CASE("lines and grain match their twins") {
  const auto lines = [](const Rows& in, float* out, int count) {
    draw_marks(MarkStyle::lines, {in[0], in[0], in[1]}, {}, in[2], out, count);
  };
  check_row_twin(
      3, 0.05f, 1, lines, [](const Values& v) { return sampled_lines(v[0], v[1], v[2]); }, 0.006f);
  const Box box{-20, 7, 23, 8};
  const auto grain = [&] {
    Plane ink(box, 0.8f);
    add_grain(ink.row(7), box.x0, 7, 2, 0.5f, 9, box.width());
    return ink;
  };
  const auto twin = [](int x, int y) {
    return static_cast<float>(
        0.8 - 0.4 * sat(0.45 + value_noise({(0.87 * x + 0.49 * y) / 2, (0.87 * y - 0.49 * x) / 2, 0}, 9)));
  };
  check_twin(grain, draw(box, twin), 1e-4f);
}

TEST_CASE("every kind of mark covers its share of the paper, on every instruction set") {
  const Box box{0, 0, 120, 120};
  const Plane across = draw(box, [](int x, int y) { return static_cast<float>(0.8 * x + 0.6 * y) / 7.3f; });
  const Plane along = draw(box, [](int x, int y) { return static_cast<float>(0.8 * y - 0.6 * x) / 7.3f; });
  const Plane pixel(box, 1 / 7.3f);
  for (const MarkStyle style : {MarkStyle::lines, MarkStyle::cross, MarkStyle::dots}) {
    const auto marks = [&](float share, const MarkHand& hand) {
      Plane out(box, share);
      for (int y = 0; y < box.y1; ++y)
        draw_marks(style, {across.row(y), along.row(y), pixel.row(y)}, hand, out.row(y), out.row(y), box.width());
      return out;
    };
    for (const float share : {0.0f, 0.01f, 0.1f, 0.4f, 0.7f, 0.9f, 1.0f}) {
      const Image drawn{{"", box, box, {}}, [&] {
                          std::map<std::string, Plane> channels;
                          channels["A"] = marks(share, {});
                          return channels;
                        }()};
      CHECK(std::abs(drawn.sum("A") / 14400 - share) <
            1e-4 + 0.2 * share * (1 - share) * (style == MarkStyle::dots ? 2 : 0.5));
    }
    check_twin([&] { return marks(0.4f, {0.3f, 0.5f, 5}); }, marks(0.4f, {0.3f, 0.5f, 5}), 0);
  }
}

TEST_CASE("a polygon has its corners, and a circle of any size has none") {
  for (const std::vector<Point>& vertices :
       {std::vector<Point>{{0, 0}, {40, 0}, {40, 30}, {0, 30}}, {{0, 0}, {40, 30}, {0, 60}}}) {
    const std::vector<Corner> corners = find_corners(polygon(vertices), true);
    REQUIRE(corners.size() == vertices.size());
    for (const Point vertex : vertices)
      CHECK(std::ranges::any_of(corners, [&](const Corner& corner) { return length(corner.apex - vertex) < 1e-6; }));
  }
  for (const int count : {8, 13, 20, 40, 90, 400}) {
    std::vector<Point> circle;
    const double step = 2 * std::numbers::pi / count;
    for (int i = 0; i < count; ++i) circle.push_back({std::cos(i * step) / step, std::sin(i * step) / step});
    CHECK(find_corners(circle, true).empty());
  }
}

}  // namespace kernels_tones_and_marks
