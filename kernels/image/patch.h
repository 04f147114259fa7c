#pragma once

#include "kernels/image/plane.h"

namespace limn::kernels {

/// The values within two pixels of one.
struct Patch {
  static constexpr int reach = 2, width = 2 * reach + 1;
  std::array<std::array<float, width>, width> rows;

  float at(int dx, int dy) const { return rows[dy + reach][dx + reach]; }
};

inline Patch patch_of(const View& view, int x, int y) {
  Patch patch{};
  for (int v = 0; v < Patch::width; ++v) {
    for (int u = 0; u < Patch::width; ++u) patch.rows[v][u] = view.value(x + u - Patch::reach, y + v - Patch::reach);
  }
  return patch;
}

}  // namespace limn::kernels
