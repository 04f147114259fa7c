#pragma once

#include "kernels/filter/nearest.h"
#include "kernels/image/plane.h"

namespace limn::kernels {

/// Rows that say where pixels lie among marks, in units of their spacing. See MarkRows.
struct SurfaceMarkRows {
  float *across, *along, *pixel;
  /// How much the marks at twice the spacing take the place of these.
  float* coarser;
};

/// For a row from (x, y), with marks that run in the direction `along` and lie about `spacing` pixels apart.
/// Where there is no surface, the rows are left as they are.
void place_on_surface(const std::array<const Plane*, 3>& position, int x, int y, Point along, float spacing,
                      const SurfaceMarkRows& out, int count);

}  // namespace limn::kernels
