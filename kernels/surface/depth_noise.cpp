// Edges, creases and wires all run on in some direction. A speck is a pixel that stands out from its neighbours in
// every direction, whatever the slope beneath it. Clean renders have a few; noise is where they crowd.
#include "kernels/surface/depth_noise.h"

#include <atomic>
#include <cmath>
#include <span>

#include "kernels/image/float4.h"
#include "kernels/image/parallel.h"
#include "kernels/image/search.h"

namespace limn::kernels {
namespace {

/// A tenth of the step that ink draws by default.
constexpr float faintest_speck = 5e-4f;
/// Clean renders of detailed models have under one speck in 10,000 pixels; one blurred limb gives 1 in 100.
constexpr double clean_specks_per_pixel = 1e-3;
constexpr int fewest_specks = 8, rows_probed = 48;
/// Noise is judged over three by three tiles, by its third largest speck, so that one or two count for nothing.
constexpr int tile_size = 6, specks_kept = 3;
/// In normal noise that speck is about 1.9 deviations, and the largest step in a frame about 7.
constexpr float steps_per_speck = 4;
/// A speck bends the depth by twice its size. A step beside a curved surface bends it by far more than it zigzags.
constexpr float most_lopsided = 12;
/// An ordered dither runs on along both diagonals, and is no wire: every pixel bends alike, to within this share.
constexpr float dither_error = 0.01f;
constexpr int speck_reach = 2;

/// From the largest down.
struct LargestSpecks {
  std::array<float, specks_kept> sizes{};

  void add(float size) {
    for (float& kept : sizes) {
      if (size > kept) std::swap(size, kept);
    }
  }
};

/// Calls found(x, size) for each speck of row y, with its size as a share of the scale. It takes four pixels at a time,
/// of which the last may lie in the slack.
void find_specks(const Depth& depth, const Box& inner, int y, auto found) {
  constexpr float rounding_margin = 1.5f;  // Rounding alone makes specks of one level.
  const std::ptrdiff_t down = depth.z.stride();
  const auto bend = [](const float* at, std::ptrdiff_t step) {
    return (four_from(at - step) - four_from(at)) + (four_from(at + step) - four_from(at));
  };
  for (int x = inner.x0; x < inner.x1; x += 4) {
    const float* z = depth.z.at(x, y);
    const Float4 scale = depth.yardstick > 0 ? all_lanes(depth.yardstick) : lesser(four_from(z), four_from(z + 1));
    const Float4 sign = bend(z, 1) < 0 ? all_lanes(-1) : all_lanes(1), across = sign * bend(z, 1),
                 upright = sign * bend(z, down);
    if (!any(lesser(across, upright) > 2 * faintest_speck * scale)) continue;
    const Float4 of_neighbours = -greater(greater(sign * bend(z - 1, 1), sign * bend(z + 1, 1)),
                                          greater(sign * bend(z - down, down), sign * bend(z + down, down)));
    const Float4 falling = sign * bend(z, down + 1), rising = sign * bend(z, down - 1);
    const Int4 is_dither =
        greater(greater(magnitude(falling), magnitude(rising)),
                greater(magnitude(across - of_neighbours), magnitude(across - upright))) < dither_error * across;
    const Float4 size = lesser(lesser(lesser(across, upright) / 2, of_neighbours),
                               is_dither ? all_lanes(INFINITY) : lesser(falling, rising));
    const Int4 is_speck = (size > faintest_speck * scale) & (size * most_lopsided > greater(across, upright));
    for (int lane = 0; lane < std::min(inner.x1 - x, 4) && any(is_speck); ++lane) {
      if (is_speck[lane] != 0 && size[lane] > rounding_margin * depth.uncertainty_at(x + lane, y))
        found(x + lane, std::min(size[lane] / scale[lane], background_depth));
    }
  }
}

bool is_noisy(const Depth& depth, const Box& inner) {
  const int rows = std::min(inner.height(), rows_probed);
  std::atomic<int> specks = 0;
  parallel_ranges(0, rows, rows_probed / 4, [&](int first, int last) {
    int count = 0;
    for (int i = first; i < last; ++i)
      find_specks(depth, inner, inner.y0 + (2 * i + 1) * inner.height() / (2 * rows), [&](int, float) { ++count; });
    specks += count;
  });
  return specks >= fewest_specks && specks > clean_specks_per_pixel * rows * inner.width();
}

/// For each tile, the size of the specks around it, or 0.
Plane noise_by_tile(const Depth& depth, const Box& inner) {
  const Box& box = depth.z.box();
  const Box tiles{0, 0, (box.width() + tile_size - 1) / tile_size, (box.height() + tile_size - 1) / tile_size};
  std::vector<std::vector<LargestSpecks>> largest(tiles.y1, std::vector<LargestSpecks>(tiles.x1));
  parallel_ranges(0, tiles.y1, 4, [&](int first, int last) {
    for (int y = std::max(box.y0 + first * tile_size, inner.y0); y < std::min(box.y0 + last * tile_size, inner.y1);
         ++y) {
      std::vector<LargestSpecks>& row = largest[(y - box.y0) / tile_size];
      find_specks(depth, inner, y, [&](int x, float size) { row[(x - box.x0) / tile_size].add(size); });
    }
  });
  Plane noise(tiles);
  for_each_row(tiles, [&](int y) {
    for (int x = 0; x < tiles.x1; ++x) {
      // At the frame's border the block moves inward, so that it holds as many pixels.
      const int left = std::max(0, std::min(x - 1, tiles.x1 - 3)), top = std::max(0, std::min(y - 1, tiles.y1 - 3));
      const Box block = intersect({left, top, left + 3, top + 3}, tiles);
      LargestSpecks around;
      for (int v = block.y0; v < block.y1; ++v) {
        for (const LargestSpecks& tile : std::span(largest[v]).subspan(block.x0, block.width())) {
          for (int k = 0; k < specks_kept && tile.sizes[k] > 0; ++k) around.add(tile.sizes[k]);
        }
      }
      *noise.at(x, y) = around.sizes.back();
    }
  });
  return noise;
}

DepthNoise summarise(const Plane& noise) {
  std::vector<float> sizes;
  for (int y = 0; y < noise.box().y1; ++y)
    std::copy_if(noise.row(y), noise.row(y) + noise.box().x1, std::back_inserter(sizes), [](float s) { return s > 0; });
  if (sizes.empty()) return {};
  const auto median = sizes.begin() + std::ssize(sizes) / 2;
  std::nth_element(sizes.begin(), median, sizes.end());
  return {static_cast<double>(sizes.size()) / static_cast<double>(noise.box().area()), std::min(*median, 1.0f)};
}

}  // namespace

DepthNoise measure_noise(Depth& depth) {
  const Box box = depth.z.box(), inner = box.grown(-speck_reach);
  if (inner.empty() || !is_noisy(depth, inner)) return {};
  const Plane noise = noise_by_tile(depth, inner);
  const DepthNoise summary = summarise(noise);
  if (summary.coverage == 0) return summary;
  if (depth.uncertainty.empty()) depth.uncertainty = Plane(box, 0);
  Plane speckled(box, 0);
  std::atomic<bool> is_speckled = false;
  for_each_row(box, [&](int y) {
    const float *z = depth.z.row(y), *sizes = noise.row((y - box.y0) / tile_size);
    float* uncertainty = depth.uncertainty.row(y);
    for_each_nonzero(sizes, noise.box().width(), [&](int tile) {
      for (int i = tile * tile_size; i < std::min((tile + 1) * tile_size, box.width()); ++i) {
        const float step = std::min(steps_per_speck * sizes[tile] * depth.scale_at(z[i]), background_depth);
        if (z[i] < background_depth) uncertainty[i] = std::max(uncertainty[i], step);
        speckled.row(y)[i] = sizes[tile] > occluding_step ? 1 : 0;
      }
      if (sizes[tile] > occluding_step && !is_speckled) is_speckled = true;
    });
  });
  if (is_speckled) depth.speckled = std::move(speckled);
  return summary;
}

}  // namespace limn::kernels
