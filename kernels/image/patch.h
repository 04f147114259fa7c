#pragma once

#include <bit>
#include <cstdint>

#include "kernels/image/float4.h"
#include "kernels/image/plane.h"

namespace limn::kernels {

/// The values within two pixels of one, row by row.
struct Patch {
  static constexpr int reach = 2, width = 2 * reach + 1, size = width * width;
  /// Some of its pixels, a bit for each. In hair, these are much quicker than a branch for each pixel.
  using Pixels = std::uint32_t;
  static constexpr Pixels closest = 0b00000'01110'01110'01110'00000;

  std::array<float, size> values;

  float middle() const { return values[size / 2]; }

  Pixels between(float low, float high) const {
    Int4 found{};
    for (int i = 0; i + 4 <= size; i += 4) {
      const Float4 four = four_from(&values[i]);
      found |= (four >= low) & (four <= high) & (Int4{1, 2, 4, 8} << i);
    }
    const Pixels last = static_cast<Pixels>(values.back() >= low) & static_cast<Pixels>(values.back() <= high);
    return found[0] | found[1] | found[2] | found[3] | last << (size - 1);
  }

  /// Calls visit(dx, dy), row by row.
  static void for_each(Pixels pixels, auto visit) {
    for (; pixels != 0; pixels &= pixels - 1)
      visit(std::countr_zero(pixels) % width - reach, std::countr_zero(pixels) / width - reach);
  }
};

inline Patch patch_of(const View& view, int x, int y) {
  Patch patch{};
  for (int i = 0; i < Patch::size; ++i)
    patch.values[i] = view.value(x + i % Patch::width - Patch::reach, y + i / Patch::width - Patch::reach);
  return patch;
}

}  // namespace limn::kernels
