#include "core/scene/wrap.h"

#include "kernels/image/parallel.h"
#include "kernels/image/sample.h"

namespace limn {
namespace {

/// Makes the wide copy of each kind of value.
class Wrapper {
 public:
  Wrapper(const Box& display, const Box& canvas)
      : turn_{display.x0, canvas.y0, display.x1, canvas.y1},
        wide_(unite(canvas, turn_.grown((display.width() + 1) / 2, 0))) {}

  const Box& wide() const { return wide_; }

  Plane operator()(const Plane& plane) const {
    if (plane.empty()) return {};
    Plane copy({wide_.x0, plane.box().y0, wide_.x1, plane.box().y1});
    kernels::for_each_row(copy.box(), [&](int y) {
      for_each_turn([&](int x0, int x1, int shift) { copy_row(plane.view(turn_), x0, x1, y, copy.at(x0 + shift, y)); });
    });
    return copy;
  }

  template <std::size_t Count>
  std::array<Plane, Count> operator()(const std::array<Plane, Count>& planes) const {
    std::array<Plane, Count> copies;
    for (std::size_t c = 0; c < Count; ++c) copies[c] = (*this)(planes[c]);
    return copies;
  }

  Depth operator()(const Depth& depth) const {
    return {(*this)(depth.z), depth.yardstick, (*this)(depth.uncertainty), (*this)(depth.speckled)};
  }
  Normals operator()(const Normals& normals) const { return {(*this)(normals.xyz), normals.in_view_space}; }
  Motion operator()(const Motion& motion) const { return {(*this)(motion.to_previous), (*this)(motion.to_next)}; }
  PackedSurface operator()(const PackedSurface& packed) const {
    return {(*this)(packed.u), (*this)(packed.v), (*this)(packed.depth)};
  }

  /// These two replace the value by its copy.
  template <class Value>
  void widen(Scene::Shared<Value>& value) const {
    if (value) value = std::make_shared<Value>((*this)(*value));
  }

  void widen(Scene::Shared<IdPass>& pass) const {
    if (!pass) return;
    const auto copy = std::make_shared<IdPass>(wide_, pass->ranks());
    kernels::for_each_row(wide_, [&](int y) {
      for (int rank = 0; rank < pass->ranks(); ++rank) {
        for_each_turn([&](int x0, int x1, int shift) {
          for (const IdPass::Run& run : pass->ranks_at(y)[rank]) {
            const int from = std::max(run.x0, x0), to = std::min(run.x1, x1);
            if (from < to) copy->runs(rank, y).push_back({from + shift, to + shift, run.id, run.coverage});
          }
        });
      }
    });
    copy->count_objects();
    pass = copy;
  }

 private:
  /// From the left, calls visit(x0, x1, shift) for each stretch of the display window and how far its copy is moved.
  void for_each_turn(auto visit) const {
    const int period = turn_.width();
    for (int shift = -((turn_.x0 - wide_.x0 + period - 1) / period) * period; turn_.x0 + shift < wide_.x1;
         shift += period)
      visit(std::max(turn_.x0, wide_.x0 - shift), std::min(turn_.x1, wide_.x1 - shift), shift);
  }

  Box turn_, wide_;
};

}  // namespace

Scene wrapped(const Scene& scene) {
  const Wrapper wrapper(scene.display, scene.canvas);
  Scene wide = scene;
  wide.canvas = wrapper.wide();
  wide.wraps = true;
  wide.memo = std::make_shared<Memo>();  // Its passes are new ones.
  wrapper.widen(wide.depth);
  wrapper.widen(wide.normals);
  wrapper.widen(wide.packed);
  wrapper.widen(wide.albedo);
  wrapper.widen(wide.alpha);
  wrapper.widen(wide.motion);
  wrapper.widen(wide.materials);
  for (auto& pass : wide.ids) wrapper.widen(pass);
  const auto widen_all = [&](auto& by_source) {
    for (auto& entry : by_source) wrapper.widen(entry.second);
  };
  widen_all(wide.masks);
  widen_all(wide.depths);
  widen_all(wide.plates);
  widen_all(wide.data);
  if (scene.fine) wide.fine = std::make_shared<Scene>(wrapped(*scene.fine));
  return wide;
}

Picture wrapped(const Picture& picture) {
  const Wrapper wrapper(picture.display, picture.canvas);
  return {picture.display,   wrapper.wide(),   wrapper.wide(), wrapper(picture.color),
          picture.has_alpha, picture.encoding, picture.stored};
}

}  // namespace limn
