// A renderer writes a region either as a cropped data window, or as a whole frame that is empty outside it. A cropped
// window says nothing by itself, since renderers also crop to the objects. An opaque rectangle in an empty frame may be
// a card that faces the camera, but not if its border runs across several objects, or across the sky.
#include "core/load/region.h"

namespace limn {
namespace {

constexpr float opaque = 0.999f;

/// The outermost pixels: left, top, right and bottom.
std::array<Box, 4> sides_of(const Box& box) {
  return {{{box.x0, box.y0, box.x0 + 1, box.y1},
           {box.x0, box.y0, box.x1, box.y0 + 1},
           {box.x1 - 1, box.y0, box.x1, box.y1},
           {box.x0, box.y1 - 1, box.x1, box.y1}}};
}

bool any_pixel(const Box& box, const auto& holds) {
  for (int y = box.y0; y < box.y1; ++y) {
    for (int x = box.x0; x < box.x1; ++x) {
      if (holds(x, y)) return true;
    }
  }
  return false;
}

bool on_border(const Box& box, const auto& holds) {
  return std::ranges::any_of(sides_of(box), [&](const Box& side) { return any_pixel(side, holds); });
}

/// The object that covers most of the pixel, or 0.
Id main_object(const IdPass& pass, int x, int y) {
  const std::vector<IdPass::Run>& runs = pass.ranks_at(y).front();
  const auto run = std::ranges::upper_bound(runs, x, {}, &IdPass::Run::x1);
  return run != runs.end() && run->x0 <= x ? run->id : 0;
}

}  // namespace

Box stated_region(const Picture& beauty) {
  if (beauty.data != beauty.canvas) return beauty.data;
  const Plane& alpha = beauty.color[3];
  const Box filled = nonzero_bounds(alpha);
  if (filled.empty()) return {};
  // An object's own edge is anti-aliased, so only a side that has opaque pixels was cut.
  const auto is_cut = [&](int side) {
    return any_pixel(sides_of(filled)[side], [&](int x, int y) { return *alpha.at(x, y) >= opaque; });
  };
  const Box& whole = beauty.canvas;
  const Box region{(is_cut(0) ? filled : whole).x0, (is_cut(1) ? filled : whole).y0, (is_cut(2) ? filled : whole).x1,
                   (is_cut(3) ? filled : whole).y1};
  return region != whole ? region : Box();
}

Box evident_region(const Picture& beauty, const std::function<Scene()>& load) {
  const Plane& alpha = beauty.color[3];
  const auto is_clear = [&](int x, int y) { return *alpha.at(x, y) == 0; };
  if (beauty.data != beauty.canvas || !on_border(beauty.canvas, is_clear)) return {};
  const Box filled = nonzero_bounds(alpha);
  if (filled.empty() || on_border(filled, [&](int x, int y) { return *alpha.at(x, y) < opaque; })) return {};
  const Scene scene = load();
  const IdPass* ids = scene.objects("");
  const auto is_something_else = [&](int x, int y) {
    return ids != nullptr && main_object(*ids, x, y) != main_object(*ids, filled.x0, filled.y0);
  };
  const auto is_sky = [&](int x, int y) {
    return scene.depth && *scene.depth->z.at(x, y) >= kernels::background_depth;
  };
  return on_border(filled, is_something_else) || on_border(filled, is_sky) ? filled : Box();
}

}  // namespace limn
