#include "kernels/lines/line_raster.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "tests/support/twins.h"

namespace kernels_line_raster {

using namespace limn::kernels;
using namespace limn::test;

namespace {

PenLine straight(Point from, Point to, float radius, float softness = 0, LineRaster::Color color = {}) {
  return {{{from, radius, softness, color}, {to, radius, softness, color}}};
}

/// Alpha, or with `channel` that of the colour, drawn `rows` at a time.
Plane drawn(const std::vector<PenLine>& lines, const Box& box, double aspect = 1, int channel = -1, int rows = 7) {
  const LineRaster raster(lines, box, aspect);
  const Box& inked = raster.box();
  Plane plane(box, 0.0f);
  for (int y0 = inked.y0; y0 < inked.y1; y0 += rows) {
    raster.draw(y0, std::min(y0 + rows, inked.y1), [&](int y, const float* alpha, const auto& color) {
      std::copy_n(channel < 0 ? alpha : color[channel], inked.width(), plane.at(inked.x0, y));
    });
  }
  return plane;
}

float coverage(const std::vector<PenLine>& lines, int x, int y) {
  double most = 0;
  for (const PenLine& line : lines) {
    const PenPoint &from = line.points[0], &to = line.points[1];
    const double dx = to.at.x - from.at.x, dy = to.at.y - from.at.y, u = x - from.at.x, v = y - from.at.y;
    const double along = std::clamp((u * dx + v * dy) / std::max(dx * dx + dy * dy, 1e-9), 0.0, 1.0);
    const double distance = std::hypot(u - along * dx, v - along * dy);
    const double radius = from.radius + along * (to.radius - from.radius);
    most =
        std::max(most, line.points[0].opacity * (std::min(distance + 0.5, radius) - std::max(distance - 0.5, -radius)));
  }
  return static_cast<float>(most);
}

}  // namespace

TEST_CASE("sharp lines cover what lies within their radius") {
  std::vector<PenLine> lines{straight({-2, 1}, {9.5, 7.25}, 1.5f), straight({30, 30}, {30, 30}, 12),
                             straight({3, 20}, {70, 2}, 0.2f)};
  lines[0].points[1].radius = 0;
  for (const Box& box : awkward_boxes()) {
    const Plane twin = draw(box, [&](int x, int y) { return coverage(lines, x, y); });
    check_twin([&] { return drawn(lines, box); }, twin, 2e-5f);
  }
}

TEST_CASE("wide lines lose nothing by skipping full tiles, whichever rows are drawn together") {
  std::mt19937 random(5);
  const auto upto = [&](double most) { return static_cast<double>(random() % 1000) / 1000 * most; };
  const Box box{-30, -20, 170, 130};
  for (const bool colored : {false, true}) {
    std::vector<PenLine> lines;
    for (int i = 0; i < 8; ++i) {
      const Point from{upto(200) - 30, upto(150) - 20};
      lines.push_back(straight(from, {from.x + upto(40), from.y + upto(40) - 20}, static_cast<float>(upto(50)), 0,
                               {colored ? static_cast<float>(i) : 0, 0, 0}));
      for (PenPoint& point : lines.back().points) point.opacity = i % 2 == 0 ? 0.5f : 1;
    }
    check_twin([&] { return drawn(lines, box); }, draw(box, [&](int x, int y) { return coverage(lines, x, y); }),
               1e-4f);
    const int channel = colored ? 0 : -1;
    CHECK(same_bits(drawn(lines, box, 1, channel, 3), drawn(lines, box, 1, channel, 150)));
  }
}

TEST_CASE("a soft line spreads its ink by its sigma, and keeps the total") {
  const Box box{0, 0, 40, 81};
  for (const float sigma : {0.3f, 1.0f, 4.0f, 12.0f}) {
    const std::vector<PenLine> lines{straight({-50, 40}, {90, 40}, 1.5f, sigma)};
    const Plane plane = drawn(lines, box);
    check_twin([&] { return drawn(lines, box); }, plane, 0);
    double total = 0, spread = 0;
    for (int y = 0; y < box.y1; ++y) {
      total += *plane.at(20, y);
      spread += static_cast<double>(*plane.at(20, y)) * (y - 40) * (y - 40);
    }
    CHECK(total == doctest::Approx(3).epsilon(0.01));
    CHECK(spread / total == doctest::Approx(sigma * sigma + 10.0 / 12).epsilon(0.06));
  }
}

TEST_CASE("lines are round on screen where pixels are not square") {
  const Plane plane =
      drawn({straight({10.3, 0}, {10.3, 60}, 3), straight({0, 40.3}, {60, 40.3}, 3)}, {0, 0, 60, 60}, 2);
  double across = 0, down = 0;
  for (int i = 0; i < 60; ++i) {
    across += *plane.at(i, 10);
    down += *plane.at(40, i);
  }
  CHECK(across == doctest::Approx(3));
  CHECK(down == doctest::Approx(6));
}

TEST_CASE("the earlier line is on top, and its edge is anti-aliased against the later") {
  const Plane red = drawn({straight({10, 0}, {10, 20}, 2, 0, {1, 0, 0}), straight({0, 10}, {20, 10}, 3, 0, {0, 0, 1})},
                          {0, 0, 20, 20}, 1, 0);
  CHECK(*red.at(10, 10) == 1);
  CHECK(*red.at(12, 10) == 0.5f);
  CHECK(*red.at(13, 10) == 0);
  CHECK(*red.at(12, 2) == 1);
}

TEST_CASE("simplifying keeps corners and changes of width") {
  std::vector<PenPoint> points;
  for (int i = 0; i <= 40; ++i) points.push_back({{std::min(i, 20) * 1.0, std::max(i - 20, 0) * 1.0}, 1});
  CHECK(simplified(points, 0.05, 100).size() == 3);
  CHECK(simplified(points, 0.05, 10).size() == 5);
  points[30].radius = 2;
  CHECK(simplified(points, 0.05, 100).size() == 6);
}

}  // namespace kernels_line_raster
