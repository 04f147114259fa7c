#include "tests/support/twins.h"

#include <doctest/doctest.h>

namespace limn::test {

const std::vector<Box>& awkward_boxes() {
  static const std::vector<Box> boxes{{0, 0, 1, 1},   {0, 0, 2, 3},   {-4, 5, 1, 6},    {0, 0, 1, 9},
                                      {3, -7, 18, 4}, {0, 0, 16, 16}, {-9, -9, 24, 12}, {0, 0, 83, 37}};
  return boxes;
}

void check_twin(const std::function<Plane()>& kernel, const Plane& twin, float tolerance) {
  INFO("size ", twin.box().width(), "x", twin.box().height());
  const Plane usual = kernel();
  CHECK(largest_difference(usual, twin) <= tolerance);
  on_every_simd_target([&] { CHECK(same_bits(kernel(), usual)); });
}

void check_row_twin(int inputs, float low, float high, const std::function<void(const Rows&, float*, int)>& kernel,
                    const std::function<double(const std::vector<double>&)>& twin, float tolerance) {
  for (const Box& box : awkward_boxes()) {
    std::vector<Plane> planes;
    for (int i = 0; i < inputs; ++i)
      planes.push_back(draw(box, [&](int x, int y) { return low + (high - low) * noise(i + 1)(x, y); }));
    const Plane expected = draw(box, [&](int x, int y) {
      std::vector<double> values;
      for (const Plane& plane : planes) values.push_back(*plane.at(x, y));
      return static_cast<float>(twin(values));
    });
    const auto run = [&] {
      Plane out = planes.front().copy();  // So that kernels which work in place start from the first input.
      for (int y = box.y0; y < box.y1; ++y) {
        Rows rows;
        for (const Plane& plane : planes) rows.push_back(plane.row(y));
        kernel(rows, out.row(y), box.width());
      }
      return out;
    };
    check_twin(run, expected, tolerance);
  }
}

}  // namespace limn::test
