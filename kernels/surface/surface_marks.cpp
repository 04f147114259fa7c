// Marks are projected onto a surface along the axis that it faces most. Their spacing there is a power of two, chosen
// by how fast the position changes across the screen, as a mipmap's level is. So each mark stays where it is, and every
// other one fades away as the surface recedes.
#include "kernels/surface/surface_marks.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace limn::kernels {
namespace {

using Place = std::array<float, 3>;

/// Of the steps to either side, the shorter: the other may cross an edge. At the frame's border, one is nothing.
Place shorter_step(const Place& before, const Place& here, const Place& after) {
  const Place back{here[0] - before[0], here[1] - before[1], here[2] - before[2]};
  const Place on{after[0] - here[0], after[1] - here[1], after[2] - here[2]};
  const auto size = [](const Place& step) { return std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]); };
  return size(on) == 0 || (size(back) > 0 && size(back) < size(on)) ? back : on;
}

}  // namespace

void place_on_surface(const std::array<const Plane*, 3>& position, int x, int y, Point along, float spacing,
                      const SurfaceMarkRows& out, int count) {
  const Box& box = position[0]->box();
  const auto rows = [&](int row) {
    return std::array{position[0]->row(box.clamp_y(row)), position[1]->row(box.clamp_y(row)),
                      position[2]->row(box.clamp_y(row))};
  };
  const std::array above = rows(y - 1), middle = rows(y), below = rows(y + 1);
  const auto cosine = static_cast<float>(along.x), sine = static_cast<float>(-along.y);
  for (int i = 0; i < count; ++i) {
    const auto at = [&](const std::array<const float*, 3>& row, int dx) {
      const int column = box.clamp_x(x + i + dx) - box.x0;
      return Place{row[0][column], row[1][column], row[2][column]};
    };
    const Place here = at(middle, 0);
    if (here == Place{}) continue;
    const Place right = shorter_step(at(middle, -1), here, at(middle, 1));
    const Place down = shorter_step(at(above, 0), here, at(below, 0));
    const auto area = [&](int a, int b) { return std::abs(right[a] * down[b] - right[b] * down[a]); };
    const int p = area(1, 2) > std::max(area(0, 1), area(0, 2)) ? 1 : 0, q = p == 1 || area(0, 2) > area(0, 1) ? 2 : 1;
    const auto across = [&](const Place& place) { return place[q] * cosine - place[p] * sine; };
    const auto forward = [&](const Place& place) { return place[p] * cosine + place[q] * sine; };
    const float step = std::sqrt(std::max(across(right) * across(right) + across(down) * across(down),
                                          forward(right) * forward(right) + forward(down) * forward(down)));
    const float wanted = step * spacing;
    if (!(wanted > 1e-20f && wanted < 1e20f)) continue;
    const float scale = 1 / std::bit_cast<float>(std::bit_cast<std::uint32_t>(wanted) & 0x7f800000U);
    constexpr float farthest = 0x1p21f;  // Beyond this, a float cannot tell one mark from the next.
    out.across[i] = std::clamp(across(here) * scale, -farthest, farthest);
    out.along[i] = std::clamp(forward(here) * scale, -farthest, farthest);
    out.pixel[i] = step * scale;
    out.coarser[i] = std::clamp((wanted * scale - 1.34f) * 7, 0.0f, 1.0f);
  }
}

}  // namespace limn::kernels
