// A pixel's one sample of depth may stop at a pane or pass through it. Those that pass are the farther, so each pixel
// behind a pane takes the farthest sample nearby of its own object. Where it has no object, it shows the background.
#include "kernels/reading/depth_behind.h"

#include "kernels/image/parallel.h"

namespace limn::kernels {

Depth depth_behind(const Plane& sheer, const Coverage& shapes, const Depth& depth) {
  constexpr int reach = 2;
  Depth behind{depth.z.copy(), depth.yardstick, depth.uncertainty.copy(), depth.speckled.copy()};
  const Box box = intersect(sheer.box(), depth.z.box());
  for_each_row(box, [&](int y) {
    for (int x = box.x0; x < box.x1; ++x) {
      if (*sheer.at(x, y) <= negligible_coverage) continue;
      const std::uint32_t id = shapes.label({x, y});
      float& farthest = *behind.z.at(x, y);
      if (id == 0) farthest = background_depth;
      const Box near = id == 0 ? Box() : intersect(Box{x, y, x + 1, y + 1}.grown(reach), box);
      for (int v = near.y0; v < near.y1; ++v) {
        for (int u = near.x0; u < near.x1; ++u) {
          const float z = *depth.z.at(u, v);
          if (z > farthest && z < background_depth && shapes.of(id, {u, v}) >= solid_coverage) farthest = z;
        }
      }
    }
  });
  return behind;
}

}  // namespace limn::kernels
