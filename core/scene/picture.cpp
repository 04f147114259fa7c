#include "core/scene/picture.h"

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {

namespace {

/// Light has colour where there is no coverage, as a fire has, or a glare from a compositor. A surface's edge has
/// colour in proportion to its coverage, however bright it is. So a barely covered pixel counts as light only beside
/// such pixels.
bool is_in_light(const Picture& picture, int x, int y) {
  constexpr float beyond_coverage = 8;
  constexpr int reach = 2;
  const auto brightness = [&](int u, int v) {
    return std::min(std::max({*picture.color[0].at(u, v), *picture.color[1].at(u, v), *picture.color[2].at(u, v)}),
                    1.0f);
  };
  const float least = beyond_coverage * *picture.color[3].at(x, y);
  if (brightness(x, y) <= least) return false;
  const Box around = intersect(Box{x, y, x + 1, y + 1}.grown(reach), picture.canvas);
  for (int v = around.y0; v < around.y1; ++v) {
    for (int u = around.x0; u < around.x1; ++u) {
      if (*picture.color[3].at(u, v) <= 0 && brightness(u, v) > least) return true;
    }
  }
  return false;
}

}  // namespace

Picture Picture::copy() const {
  Picture same = cut(canvas);
  same.display = display;
  same.data = data;
  return same;
}

Picture Picture::cut(const Box& box) const {
  const auto part_of = [&](const Plane& plane) { return plane.empty() ? Plane() : Plane(box, plane.view(canvas)); };
  Picture part{box, box, box, {}, has_alpha, encoding, stored};
  for (int c = 0; c < 4; ++c) part.color[c] = part_of(color[c]);
  for (int c = 0; c < 3; ++c) part.hidden[c] = part_of(hidden[c]);
  if (substances) part.substances = {part_of(substances->lit), part_of(substances->painted)};
  part.is_shown = is_shown;
  return part;
}

Picture Picture::transparent() const {
  Picture clear{display, data, canvas, {}, true, encoding, {stored.space}};
  if (encoding.alpha == AlphaKind::straight) clear.encoding.alpha = AlphaKind::premultiplied;
  if (substances) clear.substances.emplace();
  for (Plane& channel : clear.color) channel = Plane(canvas, 0.0f);
  clear.is_shown = is_shown;
  return clear;
}

bool Picture::is_straight() const {
  return stored.alpha == AlphaKind::straight && encoding.alpha != AlphaKind::premultiplied;
}

void Picture::hold_alpha(AlphaKind kind) {
  if (stored.alpha != AlphaKind::straight || encoding.alpha == AlphaKind::as_stored || encoding.alpha == kind) return;
  encoding.alpha = kind;
  const bool straight = is_straight();
  kernels::for_each_row(canvas, [&](int y) {
    const float* alpha = color[3].row(y);
    for (int c = 0; c < 3; ++c) {
      float* row = color[c].row(y);
      if (!straight) kernels::multiply(row, alpha, 1, row, canvas.width());
      for (int i = 0; straight && i < canvas.width(); ++i)
        row[i] = alpha[i] > 0 ? row[i] / alpha[i] : row[i] + (hidden[c].empty() ? 0 : hidden[c].row(y)[i]);
    }
  });
}

void Picture::convert_to(const ColorSpace& space) {
  convert_planes(encoding.space, space, color, canvas, has_alpha && encoding.alpha == AlphaKind::premultiplied);
  encoding.space = space;
}

void Picture::track_substances() {
  if (substances || encoding.alpha == AlphaKind::as_stored) return;
  substances.emplace();
  if (!has_alpha || stored.alpha == AlphaKind::straight) return;
  const auto found = kernels::collect_rows<std::array<int, 2>>(canvas, [&](int y, auto& pixels) {
    const float* alpha = color[3].row(y);
    for (int i = 0; i < canvas.width(); ++i) {
      if (alpha[i] > 0 && alpha[i] < 1 && is_in_light(*this, canvas.x0 + i, y)) pixels.push_back({canvas.x0 + i, y});
    }
  });
  if (!found.empty()) substances->lit = Plane(canvas, 0.0f);
  for (const auto& [x, y] : found) *substances->lit.at(x, y) = 1;
}

Plane Picture::light_share() const {
  if (!substances) return {};
  Plane share = substances->lit.copy();
  const Plane& painted = substances->painted;
  if (painted.empty()) return share;
  kernels::for_each_row(share.box(), [&](int y) {
    for (int i = 0; i < canvas.width(); ++i) {
      const float paint = painted.row(y)[i];
      if (paint <= 0) continue;
      const float all =
          std::max({color[0].row(y)[i], color[1].row(y)[i], color[2].row(y)[i], color[3].row(y)[i], paint});
      share.row(y)[i] *= 1 - paint / all;
    }
  });
  return share;
}

void convert_planes(const ColorSpace& from, const ColorSpace& to, kernels::Rgba& color, const Box& box,
                    bool is_premultiplied) {
  if (from == to) return;
  kernels::for_each_row(box, [&](int y) {
    const kernels::RgbaRow row = at(color, box.x0, y);
    convert(from, to, {row[0], row[1], row[2]}, box.width(), is_premultiplied ? row[3] : nullptr);
  });
}

}  // namespace limn
