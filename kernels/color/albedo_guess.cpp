// Light changes a surface's brightness far more than its hue. So pixels of one object that have about one hue, at about
// one distance, are taken for one paint, whose colour is the mean of its brighter pixels. The means are gathered in a
// bilateral grid over hue and depth. Its cells share pixels by linear weights, so no colour jumps between frames.
#include "kernels/color/albedo_guess.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/image/parallel.h"

namespace limn::kernels {
namespace {

constexpr int hue_cells = 22, depth_cells = 24;
constexpr double most_samples = 150'000;
/// Red, green and blue times a weight, and that weight.
using PaintSum = float __attribute__((vector_size(16)));
using HueTable = std::array<PaintSum, std::size_t{hue_cells} * hue_cells>;

/// A pixel's place in the grid, and what it adds there.
struct PaintSample {
  PaintSum sum;
  float brightness;
  int hue, depth;
  float red, blue, farther;  ///< The way to the next cell along each axis.

  PaintSample(const std::array<const float*, 3>& rgb, const float* depths, int i) {
    const auto channel = [&](int c) { return std::clamp(rgb[c][i], 0.0f, 1e4f); };
    const float r = channel(0), g = channel(1), b = channel(2);
    brightness = r * luminance_weights[0] + g * luminance_weights[1] + b * luminance_weights[2];
    const float capped = std::min(brightness, 1.0f) + 1e-4f;
    sum = PaintSum{r, g, b, 1} * (capped * capped);
    constexpr float grey = 0.02f;  // The hue of what is nearly black is noise.
    const float u = std::sqrt(r) + grey, v = std::sqrt(b) + grey;
    const float scale = (hue_cells - 2) / (u + v + std::sqrt(g) + grey);
    // A float's bits are its logarithm, near enough: cells are an octave deep, from 1/256 of a unit.
    const float z = depths != nullptr ? std::clamp(depths[i], 0x1p-8f, 0x1p14f) : 1;
    const std::int32_t octaves = std::bit_cast<std::int32_t>(z) - std::bit_cast<std::int32_t>(0x1p-8f);
    const int column = static_cast<int>(u * scale), row = static_cast<int>(v * scale);
    hue = row * hue_cells + column;
    depth = octaves >> 23;
    red = u * scale - static_cast<float>(column);
    blue = v * scale - static_cast<float>(row);
    farther = static_cast<float>(octaves & 0x7fffff) * 0x1p-23f;
  }

  void add_to(HueTable& table, float share) const {
    const PaintSum near = sum * (share * (1 - blue)), far = sum * (share * blue);
    table[hue] += near * (1 - red);
    table[hue + 1] += near * red;
    table[hue + hue_cells] += far * (1 - red);
    table[hue + hue_cells + 1] += far * red;
  }

  PaintSum read(const HueTable& table) const {
    const auto along = [&](int cell) { return table[cell] + (table[cell + 1] - table[cell]) * red; };
    return along(hue) * (1 - blue) + along(hue + hue_cells) * blue;
  }
};

/// What is far darker than its hue's paint is another paint, such as an eye's, or a crevice.
float darker_paint(float light) { return std::clamp(0.3f + (light - 0.12f) * 7, 0.3f, 1.0f); }

}  // namespace

Vectors guess_albedo(const Vectors& color, const Plane* depth, const ObjectRows& objects, int object_count) {
  const Box& box = color[0].box();
  const auto rows = [&](int y) { return std::array{color[0].row(y), color[1].row(y), color[2].row(y)}; };
  std::vector<std::array<std::unique_ptr<HueTable>, depth_cells>> grid(object_count);
  const int stride = 1 + static_cast<int>(std::sqrt(static_cast<double>(box.area()) / most_samples));
  std::vector<int> owners(box.width());
  for (int y = box.y0; y < box.y1; y += stride) {
    objects(y, owners.data());
    for (int i = 0; i < box.width(); i += stride) {
      const PaintSample sample(rows(y), depth != nullptr ? depth->row(y) : nullptr, i);
      for (const int next : {0, 1}) {
        std::unique_ptr<HueTable>& table = grid[owners[i]][sample.depth + next];
        if (!table) table = std::make_unique<HueTable>();
        sample.add_to(*table, next == 1 ? sample.farther : 1 - sample.farther);
      }
    }
  }

  Vectors albedo{Plane(box), Plane(box), Plane(box)};
  for_each_row(box, [&](int y) {
    std::vector<int> owner(box.width());
    objects(y, owner.data());
    const std::array rgb = rows(y);
    const float* depths = depth != nullptr ? depth->row(y) : nullptr;
    const std::array out{albedo[0].row(y), albedo[1].row(y), albedo[2].row(y)};
    for (int i = 0; i < std::ssize(owner); ++i) {
      const PaintSample sample(rgb, depths, i);
      PaintSum sum = sample.sum * 0.1f;  // For a pixel that is like none of those that were gathered.
      if (const auto& table = grid[owner[i]][sample.depth]) sum += sample.read(*table) * (1 - sample.farther);
      if (const auto& table = grid[owner[i]][sample.depth + 1]) sum += sample.read(*table) * sample.farther;
      sum /= sum[3];
      const float lit = sum[0] * luminance_weights[0] + sum[1] * luminance_weights[1] + sum[2] * luminance_weights[2];
      sum *= darker_paint(sample.brightness / (lit + 1e-9f));
      for (int c = 0; c < 3; ++c) out[c][i] = sum[c];
    }
  });
  return albedo;
}

}  // namespace limn::kernels
