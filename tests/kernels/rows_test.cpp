#include "kernels/image/rows.h"

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "kernels/color/blend.h"
#include "kernels/color/color.h"
#include "kernels/image/counting_sort.h"
#include "kernels/image/parallel.h"
#include "kernels/image/portable_math.h"
#include "kernels/image/search.h"
#include "kernels/lines/edges.h"
#include "kernels/surface/surface.h"
#include "tests/support/twins.h"

namespace kernels_rows {

using namespace limn::kernels;
using namespace limn::test;

namespace {

using Values = std::vector<double>;

double mix(double a, double b, double t) { return a + (b - a) * t; }
double srgb(double v) { return v > 0.0031308 ? 1.055 * std::pow(v, 1 / 2.4) - 0.055 : 12.92 * v; }
double linear(double v) { return v > 0.04045 ? std::pow((v + 0.055) / 1.055, 2.4) : v / 12.92; }

/// Runs a kernel on a copy of the first four inputs, and gives one channel of the result.
auto on_rgba(int channel, auto kernel) {
  return [=](const Rows& in, float* out, int n) {
    Plane pixels = Plane::scratch(n, 4);
    for (int c = 0; c < 4; ++c) std::copy_n(in[c], n, pixels.row(c));
    kernel(RgbaRow{pixels.row(0), pixels.row(1), pixels.row(2), pixels.row(3)}, in, n);
    std::copy_n(pixels.row(channel), n, out);
  };
}

}  // namespace

TEST_CASE("row arithmetic") {
  const auto check = [](auto kernel, auto twin) { check_row_twin(3, -1, 2, kernel, twin); };
  check(
      [](const Rows& r, float* out, int n) {
        weighted_sum(std::array<WeightedRow, 3>{{{r[0], 0.5f}, {r[1], -2}, {r[2], 3}}}, out, n);
      },
      [](const Values& v) { return 0.5 * v[0] - 2 * v[1] + 3 * v[2]; });
  check([](const Rows& r, float* out, int n) { multiply(r[0], r[1], 3, out, n); },
        [](const Values& v) { return 3 * v[0] * v[1]; });
  check([](const Rows& r, float* out, int n) { hold_out(r[0], r[1], out, n); },
        [](const Values& v) { return v[0] * (1 - v[1]); });
  check([](const Rows& r, float* out, int n) { add_scaled(r[0], r[1], 3, out, n); },
        [](const Values& v) { return v[0] + 3 * v[1]; });
  check([](const Rows& r, float* out, int n) { add_product(r[1], r[2], 3, out, n); },
        [](const Values& v) { return v[0] + 3 * v[1] * v[2]; });
  check([](const Rows& r, float* out, int n) { scale_and_offset(r[0], 2, 3, out, n); },
        [](const Values& v) { return 2 * v[0] + 3; });
  check([](const Rows& r, float* out, int n) { maximum(r[0], r[1], out, n); },
        [](const Values& v) { return std::max(v[0], v[1]); });
  check([](const Rows& r, float* out, int n) { limit_to_rest(r[0], r[1], out, n); },
        [](const Values& v) { return std::min(v[0], 1 - v[1]); });
  check([](const Rows& r, float* out, int n) { saturate_row(r[0], out, n); },
        [](const Values& v) { return sat(v[0]); });
  check([](const Rows& r, float* out, int n) { step(r[0], 0.5f, out, n); },
        [](const Values& v) { return v[0] >= 0.5; });
  check([](const Rows& r, float* out, int n) { round_to_8_bits(r[0], out, n); },
        [](const Values& v) { return std::rint(static_cast<float>(sat(v[0])) * 255) / 255; });
}

TEST_CASE("searches find one odd value wherever it is") {
  on_every_simd_target([] {
    for (const int count : {1, 5, 16, 37}) {
      for (int odd = 0; odd < count; ++odd) {
        std::vector<float> row(count), zeros(count);
        CHECK((all_equal(row.data(), 0, count) && all_finite(row.data(), count)));
        row[odd] = odd % 2 == 0 ? NAN : -INFINITY;
        CHECK_FALSE((all_equal(row.data(), 0, count) || all_finite(row.data(), count)));
        std::vector<int> found;
        for_each_nonzero(row.data(), count, [&](int i) { found.push_back(i); });
        for_each_change({zeros.data(), zeros.data(), row.data(), zeros.data()}, zeros.data(), count,
                        [&](int i) { found.push_back(i); });
        CHECK(found == std::vector{odd, odd});
        saturate_row(row.data(), row.data(), count);
        CHECK(row == zeros);
      }
    }
  });
}

TEST_CASE("runs end where any channel changes its bits") {
  std::mt19937 random(7);
  on_every_simd_target([&] {
    for (int count = 1; count < 90; ++count) {
      Plane rows({0, 0, count, 2}, 0.0f);
      std::vector<int> expected, ends;
      for (int x = 1; x < count; ++x) {
        const unsigned changed = random() % (count % 2 == 0 ? 3 : 30);
        for (unsigned c = 0; c < 2; ++c) rows.row(c)[x] = changed == c ? -rows.row(c)[x - 1] : rows.row(c)[x - 1];
        if (changed < 2) expected.push_back(x);
      }
      expected.push_back(count);
      for_each_run(std::array<const float*, 2>{rows.row(0), rows.row(1)}, count, [&](int start, int end) {
        CHECK(start == (ends.empty() ? 0 : ends.back()));
        ends.push_back(end);
      });
      CHECK(ends == expected);
    }
  });
}

TEST_CASE("a counting sort is a stable sort") {
  std::mt19937 random(8);
  for (const unsigned range : {1U, 3U, 500U}) {
    std::vector<std::pair<int, int>> items;
    for (int i = 0; i < 200; ++i) {
      std::vector sorted = items, expected = items;
      sort_by_number(sorted, &std::pair<int, int>::first);
      std::ranges::sort(expected);
      CHECK(sorted == expected);
      items.emplace_back(static_cast<int>(random() % range) - 7, i);
    }
  }
}

TEST_CASE("a pipeline finishes in order, with loops within its loops") {
  std::vector<std::vector<int>> squares(9, std::vector<int>(400));
  std::vector<int> sums;
  const auto work = [&](int i) {
    for_each_index(20, 1, [&](int y) { for_each_index(20, 1, [&](int x) { squares[i][20 * y + x] += i; }); });
  };
  pipeline(9, work, [&](int i) { sums.push_back(std::reduce(squares[i].begin(), squares[i].end())); });
  CHECK(sums == std::vector{0, 400, 800, 1200, 1600, 2000, 2400, 2800, 3200});
}

TEST_CASE("blends") {
  check_row_twin(
      3, 0, 1, [](const Rows& r, float* out, int n) { mark_rises(r[1], r[2], out, n); },
      [](const Values& v) { return v[2] - v[1] > 1e-4 ? 1 : v[0]; });
  check_row_twin(
      2, 0.1f, 1, [](const Rows& r, float* out, int n) { divide(r[0], r[1], out, n); },
      [](const Values& v) { return v[0] / v[1]; });
  check_row_twin(
      1, 0, 2, [](const Rows& r, float* out, int n) { threshold_gate(r[0], 1, out, n); },
      [](const Values& v) { return sat((v[0] - 1) * 4); });
  for (int c = 0; c < 4; ++c) {
    const auto top = [](const Rows& r) { return ColorRow{{r[4], nullptr, r[4], nullptr}, {1, 0.5f, 2, 1}}; };
    const auto top_value = [&](const Values& v) { return std::array{v[4], 0.5, 2 * v[4], 1.0}[c]; };
    check_row_twin(
        6, 0, 1, on_rgba(c, [&](const RgbaRow& target, const Rows& r, int n) { paint(target, top(r), r[5], 0.8f, n); }),
        [&](const Values& v) { return mix(v[c], top_value(v), 0.8 * v[5]); });
    for (const bool over : {false, true}) {
      const auto averaged = [&](const RgbaRow& sum, const Rows& r, int n) {
        std::vector<float> total(r[6], r[6] + n);
        accumulate(sum, total.data(), top(r), r[5], 0.8f, over, n);
        average(sum, total.data(), 1, n);
        multiply(sum[c], total.data(), 1, sum[c], n);
      };
      check_row_twin(7, 0.1f, 1, on_rgba(c, averaged), [&](const Values& v) {
        const double share = 0.8 * v[5], kept = over ? 1 - share : 1, total = v[6] * kept + share;
        return (v[c] * kept + top_value(v) * share) / total * std::min(total, 1.0);
      });
    }
    for (const Blend mode : {Blend::add, Blend::screen, Blend::multiply, Blend::over}) {
      check_row_twin(6, 0, 1.2f,
                     on_rgba(c, [&](const RgbaRow& target, const Rows& r,
                                    int n) { blend(mode, target, top(r), r[5], 1.5f, 0.5f, n); }),
                     [&](const Values& v) {
                       const double amount = 1.5 * v[5], color = top_value(v), base = v[c];
                       const std::array results{base + color * amount,
                                                base + color * amount - sat(base) * sat(color * amount),
                                                base * mix(1, color, sat(amount)), mix(base, color, sat(amount))};
                       return c == 3 && mode != Blend::over ? base : mix(base, results[static_cast<int>(mode)], 0.5);
                     });
    }
    check_row_twin(5, 0, 1,
                   on_rgba(c,
                           [](const RgbaRow& target, const Rows& r, int n) {
                             add_light(target, {{}, {2, 4, 6, 1}}, r[4], 0.5f, n);
                           }),
                   [&](const Values& v) { return v[c] + (c < 3 ? (c + 1) * v[4] : 0); });
    check_row_twin(8, 0, 1.5f,
                   on_rgba(c,
                           [](const RgbaRow& target, const Rows& r, int n) {
                             add_glow(target, {{r[4], r[5], r[6], r[7]}, {2, 2, 2, 1}}, 0.5f, n);
                           }),
                   [&](const Values& v) {
                     const double a = sat(v[7]);
                     return mix(v[c], c < 3 ? v[c] * (1 - a * sat(v[c] - a)) + 2 * v[c + 4] : v[3] + a * (1 - v[3]),
                                0.5);
                   });
  }
}

TEST_CASE("sRGB and alpha") {
  check_row_twin(
      1, -0.1f, 3, [](const Rows&, float* out, int n) { encode_srgb(out, n); },
      [](const Values& v) { return srgb(v[0]); }, 2e-6f);
  check_row_twin(
      1, -0.1f, 1.2f, [](const Rows&, float* out, int n) { decode_srgb(out, n); },
      [](const Values& v) { return linear(v[0]); }, 2e-6f);
  check_row_twin(
      1, -0.5f, 1.2f, [](const Rows&, float* out, int n) { raise_to_power(out, 1.8f, n); },
      [](const Values& v) { return std::copysign(std::pow(std::abs(v[0]), 1.8), v[0]); }, 2e-6f);
  const auto mixed = [](const RgbaRow& pixels, const Rows&, int n) {
    mix_channels({1, 2, 3, 0.5f, -0.25f, 0.75f, 0, 0, 1}, {pixels[0], pixels[1], pixels[2]}, n);
  };
  check_row_twin(4, -1, 1, on_rgba(1, mixed), [](const Values& v) { return 0.5 * v[0] - 0.25 * v[1] + 0.75 * v[2]; });
  for (const int c : {0, 3}) {
    const auto all_light = [](const RgbaRow& pixels, const Rows&, int n) {
      straighten(pixels, std::vector(n, 1.0f).data(), true, n);
    };
    check_row_twin(4, 0.01f, 1, on_rgba(c, all_light), [&](const Values& v) {
      const double alpha = std::max({srgb(v[0]), srgb(v[1]), srgb(v[2]), v[3]});
      return c == 3 ? alpha : srgb(v[c]) / alpha;
    });
  }
}

TEST_CASE("depth and normals") {
  check_row_twin(
      1, -1, 9,
      [](const Rows& r, float* out, int n) {
        decode_depth(r[0], {true, 8, 2}, out, n);
      },
      [](const Values& v) { return v[0] > 0.5 && v[0] < 8 ? 1 / v[0] : background_depth; });
  check_row_twin(
      1, 1, 9, [](const Rows& r, float* out, int n) { nearness(r[0], out, n); },
      [](const Values& v) { return 1 / v[0]; });
  check_row_twin(
      1, 1, 9, [](const Rows&, float* out, int n) { flatten_ray_depth(out, 0.3f, 0, 0.4f, n); },
      [](const Values& v) { return v[0] / std::sqrt(1.25); });
  const auto round_trip = [](const Rows& r, float* out, int n) {
    Plane work = Plane::scratch(n, 5);
    NormalCounts counts;
    decode_normals({r[0], r[1], r[2]}, true, {work.row(0), work.row(1), work.row(2)}, counts, n);
    CHECK(counts.hits == n);
    pack_normals({work.row(0), work.row(1), work.row(2)}, work.row(3), work.row(4), n);
    unpack_normals(work.row(3), work.row(4), {work.row(0), out, work.row(2)}, n);
  };
  check_row_twin(3, 0.55f, 1, round_trip,
                 [](const Values& v) { return (v[1] - 0.5) / std::hypot(v[0] - 0.5, v[1] - 0.5, v[2] - 0.5); });
}

TEST_CASE("edge detectors") {
  for (const bool published : {false, true}) {
    const auto kernel = [&](const Rows& r, float* out, int n) {
      sobel_row({{{r[0], r[1], r[2]}, {r[3], r[4], r[5]}, {r[6], r[7], r[8]}}}, published, out, n);
    };
    check_row_twin(9, 0, 0.6f, kernel, [&](const Values& v) {
      const double edge = std::abs(v[2] + 2 * v[published ? 1 : 5] + v[8] - v[0] - 2 * v[3] - v[6]) +
                          std::abs(v[0] + 2 * v[1] + v[2] - v[6] - 2 * v[7] - v[8]);
      return published ? edge : sat(edge);
    });
  }
  using Normals = SurfaceTest::Normals;
  for (const Normals normals : {Normals::none, Normals::world, Normals::packed, Normals::packed_as_published}) {
    const bool world = normals == Normals::world;
    const auto kernel = [&](const Rows& r, float* out, int n) {
      const SurfaceRow a{r[0], {r[1], r[2], world ? r[3] : nullptr}}, b{r[4], {r[5], r[6], world ? r[7] : nullptr}};
      roberts_row(n % 2 == 0 ? CrossRows{a, b, a, a} : CrossRows{b, b, a, b}, {normals, world ? 4 : 0.5f, 1}, out, n);
    };
    check_row_twin(8, 1, 1.3f, kernel, [&](const Values& v) {
      const double dx = std::abs(v[1] - v[5]), dy = std::abs(v[2] - v[6]), dz = v[3] - v[7];
      const bool turns =
          world ? 4 * std::hypot(dx, dy, dz) >= 0.71108
                : normals != Normals::none && 0.5 * (normals == Normals::packed ? dx + dy : dx - dy) >= 0.1;
      return turns || std::abs(v[0] - v[4]) >= 0.1 * v[0];
    });
  }
}

TEST_CASE("portable maths agrees with the C library") {
  constexpr double degree = std::numbers::pi / 180;
  for (int i = -88; i <= 88; i += 4) {
    const auto close = [](double value) { return doctest::Approx(value).epsilon(1e-12); };
    CHECK(portable::exp(i / 3.0) == close(std::exp(i / 3.0)));
    CHECK(portable::log(std::exp(i)) == close(i));
    CHECK(portable::pow(1.7, i / 7.0) == close(std::pow(1.7, i / 7.0)));
    CHECK(portable::cos_degrees(2 * i) == close(std::cos(2 * i * degree)));
    CHECK(portable::tan_degrees(i) == close(std::tan(i * degree)));
    CHECK(portable::atan_degrees(i / 9.0) == close(std::atan(i / 9.0) / degree));
  }
}

}  // namespace kernels_rows
