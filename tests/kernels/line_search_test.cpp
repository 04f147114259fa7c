// The searches among a frame's points and pixels, against looking at them all.
#include <doctest/doctest.h>

#include <random>

#include "kernels/lines/line_index.h"
#include "kernels/lines/point_grid.h"

namespace kernels_line_search {

using namespace limn::kernels;

namespace {

const Box frame{-7, 5, 73, 65};

/// In sixteenths of a pixel, so that floats hold it exactly and some distances are equal.
Point somewhere(std::mt19937& random, const Box& box) {
  const auto along = [&](int first, int size) { return first + static_cast<double>(random() % (16 * size)) / 16; };
  const double x = along(box.x0, box.width());
  return {x, along(box.y0, box.height())};
}

}  // namespace

TEST_CASE("a grid finds the points that a full search does, in and around its box") {
  std::mt19937 random(3);
  PointGrid grid(frame);
  std::vector<Point> points(3000);
  for (Point& point : points) grid.add(point = somewhere(random, frame.grown(4)));
  for (int round = 0; round < 300; ++round) {
    const Point at = somewhere(random, frame.grown(6));
    const double radius = 0.5 * (1 + round % 9);
    const int first = round % 2 == 0 ? 0 : 1501;
    std::vector<int> within, found;
    std::pair<double, int> nearest{INFINITY, PointGrid::none};
    for (int i = 0; i < std::ssize(points); ++i) {
      const double squared = dot(points[i] - at, points[i] - at);
      if (squared > radius * radius) continue;
      within.push_back(i);
      if (i >= first) nearest = std::min(nearest, {squared, i});
    }
    grid.for_each_within(radius, at, [&](int number, float) { found.push_back(number); });
    std::ranges::sort(found);
    CHECK(found == within);
    CHECK(grid.nearest(at, radius, first).number == nearest.second);
  }
}

TEST_CASE("an index finds the closest parallel mark that a full search does, in and around its box") {
  std::mt19937 random(4);
  std::vector<Stroke> strokes(1500);
  for (Stroke& stroke : strokes) {
    stroke.points.resize(2);
    for (StrokePoint& point : stroke.points) point.at = somewhere(random, frame.grown(4));
  }
  const LineIndex index(strokes, frame);
  int matches = 0;
  for (int round = 0; round < 600; ++round) {
    const Point at = somewhere(random, frame.grown(6));
    const Offset normal = Point{std::cos(round), std::sin(round)};
    const LineIndex::Mark* best = nullptr;
    for (const LineIndex::Mark& mark : index.marks()) {
      const bool fits = length(mark.at - at) <= same_place && std::abs(dot(mark.normal, normal)) >= parallel_cosine;
      if (fits && (best == nullptr || length(mark.at - at) < length(best->at - at))) best = &mark;
    }
    CHECK(index.match(index.near(at), at, normal) == best);
    matches += best != nullptr ? 1 : 0;
  }
  CHECK(matches > 200);
}

TEST_CASE("a patch of coverage has what its pixels have, at the borders too") {
  std::mt19937 random(8);
  const Box box{-3, 2, 300, 9};
  Coverage objects(box);
  for (int y = box.y0; y < box.y1; ++y) {
    std::vector<Coverage::Run> runs;
    for (int i = 0; i < 200; ++i) {
      const int x = box.x0 + static_cast<int>(random() % box.width());
      runs.push_back({x, x + 1 + i % 4, {1U + i % 5, i % 3 == 0 ? 0.5f : 0.125f}});
    }
    objects.set_row(y, runs);
  }
  int wrong = 0;
  for (int round = 0; round < 2000; ++round) {
    const Pixel at = pixel_at(somewhere(random, box.grown(1)), box.grown(1));
    const std::uint32_t id = round % 6;
    const Patch patch = objects.patch_of(id, at);
    for (int i = 0; i < Patch::size; ++i)
      wrong += patch.values[i] == objects.of(id, {at.x + i % 5 - 2, at.y + i / 5 - 2}) ? 0 : 1;
  }
  CHECK(wrong == 0);
}

}  // namespace kernels_line_search
