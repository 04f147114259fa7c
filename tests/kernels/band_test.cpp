#include "kernels/lines/band.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "kernels/lines/borders.h"
#include "tests/support/scene.h"
#include "tests/support/twins.h"

namespace kernels_band {

using namespace limn::kernels;
using namespace limn::test;

namespace {

Plane band_of(const Plane& matte, float width, double aspect = 1) {
  const auto shape = std::make_shared<Coverage>(matte.view(), matte.box());
  std::vector<ContourPoint> points;
  for (const Stroke& stroke : trace_shapes({shape})) {
    for (int i = 0; i < stroke.size() && stroke[i].strength >= 0.5f; ++i) {
      const Point along = stroke.direction(i), side = unit(across(Point{along.x * aspect, along.y}));
      const auto inward = side * (stroke[i].front_id == 1 ? 1 : -1);
      const Pixel pixel = pixel_at(stroke[i].at, matte.box());
      points.push_back({stroke[i].at, static_cast<float>(inward.x), static_cast<float>(inward.y), pixel.x, pixel.y,
                        stroke[i].half_thickness + width});
    }
  }
  std::ranges::sort(points, {}, [](const ContourPoint& point) { return std::pair(point.pixel_y, point.pixel_x); });
  Plane band(matte.box(), 0.0f);
  const ContourBand pixels(points, shape.get(), 1, matte.box(), aspect);
  for (int top = matte.box().y0; top < matte.box().y1; top += 19) {
    for (const ContourBand::Piece& piece : pixels.pieces(top, top + 19)) {
      pixels.for_each_row(piece, piece.box, [&](int y, std::span<const BandPixel> row) {
        for (const BandPixel& pixel : row) *band.at(pixel.x, y) += pixel.amount;
      });
    }
  }
  return band;
}

}  // namespace

TEST_CASE("the nearest seed is the one that a search of all finds") {
  std::mt19937 random(1);
  for (const Box& box : awkward_boxes()) {
    for (const int count : {1, 2, 40}) {
      std::vector<Point> seeds;
      for (int i = 0; i < count; ++i)
        seeds.push_back({box.x0 - 3.0 + static_cast<int>(random() % (box.width() + 6)),
                         box.y0 - 3.0 + static_cast<int>(random() % (box.height() + 6))});
      const auto distance = [](const Point& seed, int x, int y) {
        return static_cast<float>(std::hypot(seed.x - x, seed.y - y));
      };
      Plane found(box, -1.0f);
      for_each_nearest(seeds, box, [&](int y, std::span<const NearestRun> runs) {
        for (const NearestRun& run : runs) {
          for (int x = run.x0; x < run.x1; ++x) *found.at(x, y) = distance(seeds[run.seed], x, y);
        }
      });
      const Plane twin = draw(box, [&](int x, int y) {
        float least = INFINITY;
        for (const Point& seed : seeds) least = std::min(least, distance(seed, x, y));
        return least;
      });
      CHECK(largest_difference(found, twin) < 1e-5);
    }
  }
}

TEST_CASE("a band is as wide in every direction, from the sub-pixel contour") {
  const Box box{0, 0, 260, 260};
  for (const double radius : {6.0, 25.3, 90.0}) {
    const Plane matte = draw(box, disc(130.3, 129.6, radius));
    for (const float width : {1.0f, 3.0f, 7.5f, 100.0f}) {
      INFO("radius ", radius, " width ", width);
      const Plane twin =
          draw(box, [&](int x, int y) { return disc(130.3, 129.6, radius + width)(x, y) - *matte.at(x, y); });
      check_twin([&] { return band_of(matte, width); }, twin, 0.25f);
    }
  }
}

TEST_CASE("a band is solid around a wire too thin to cover half of any pixel") {
  const auto off_wire = [](int x, int y) { return std::abs((x - 20 - 0.37 * y) / std::hypot(1, 0.37)); };
  for (const double thickness : {0.4, 1.0}) {
    const Plane matte = draw({0, 0, 60, 60}, [&](int x, int y) {
      return static_cast<float>(thickness * std::max(0.0, 1 - off_wire(x, y)));
    });
    const Plane band = band_of(matte, 3);
    for (int y = 3; y < 57; ++y) {
      for (int x = 0; x < 60; ++x) {
        if (off_wire(x, y) < 2.3) CHECK(*band.at(x, y) + *matte.at(x, y) > 0.99f);
        if (off_wire(x, y) > 4.4) CHECK(*band.at(x, y) == 0);
      }
    }
  }
}

TEST_CASE("a band is round on screen, whatever the shape of the pixels") {
  for (const double aspect : {0.5, 2.0}) {
    const auto round = [aspect](double radius) {
      return draw({0, 0, 150, 90}, [&](int x, int y) {
        int inside = 0;
        for (int i = 0; i < 36; ++i) {
          const int column = i % 6, row = i / 6;
          inside += std::hypot((x + column / 6.0 - 75) * aspect, y + row / 6.0 - 45) < radius ? 1 : 0;
        }
        return inside / 36.0f;
      });
    };
    const Plane matte = round(20);
    for (const float width : {3.0f, 12.0f}) {
      INFO("aspect ", aspect, " width ", width);
      const Plane whole = round(20 + width);
      const Plane twin = draw(matte.box(), [&](int x, int y) { return *whole.at(x, y) - *matte.at(x, y); });
      CHECK(largest_difference(band_of(matte, width, aspect), twin) < 0.3);
    }
  }
}

TEST_CASE("a stray sample beside an edge makes no wart") {
  Plane matte = draw({0, 0, 30, 20}, [](int x, int) { return x < 10 ? 1.0f : 0.0f; });
  *matte.at(11, 10) = 0.125f;
  CHECK(*band_of(matte, 3).at(13, 10) == 0);
}

}  // namespace kernels_band
