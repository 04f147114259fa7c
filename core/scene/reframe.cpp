#include "core/scene/reframe.h"

#include "kernels/image/parallel.h"
#include "kernels/image/sample.h"

namespace limn {
namespace {

/// Makes the copy of each kind of value on the new canvas.
class Reframer {
 public:
  Reframer(const Box& display, const Box& canvas, const Box& region, bool wraps)
      : turn_(region.empty() ? canvas : region),
        canvas_(turn_),
        wraps_(wraps && turn_.x0 <= display.x0 && turn_.x1 >= display.x1) {
    if (!wraps_) return;
    turn_ = {display.x0, turn_.y0, display.x1, turn_.y1};
    canvas_ = unite(canvas_, turn_.grown((display.width() + 1) / 2, 0));
  }

  const Box& canvas() const { return canvas_; }
  bool wraps() const { return wraps_; }

  Plane operator()(const Plane& plane) const {
    if (plane.empty()) return {};
    if (!wraps_) return {intersect(canvas_, plane.box()), plane.view()};
    Plane copy(intersect(canvas_, {canvas_.x0, plane.box().y0, canvas_.x1, plane.box().y1}));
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
  void replace(Scene::Shared<Value>& value) const {
    if (value) value = std::make_shared<Value>((*this)(*value));
  }

  void replace(Scene::Shared<IdPass>& pass) const {
    if (!pass) return;
    const auto copy = std::make_shared<IdPass>(canvas_, pass->ranks());
    kernels::for_each_row(canvas_, [&](int y) {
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
  /// From the left, calls visit(x0, x1, shift) for each stretch of the turn and how far its copy is moved.
  void for_each_turn(auto visit) const {
    const int period = turn_.width();
    for (int shift = -((turn_.x0 - canvas_.x0 + period - 1) / period) * period; turn_.x0 + shift < canvas_.x1;
         shift += period)
      visit(std::max(turn_.x0, canvas_.x0 - shift), std::min(turn_.x1, canvas_.x1 - shift), shift);
  }

  Box turn_, canvas_;  ///< The former is what the latter repeats.
  bool wraps_;
};

}  // namespace

Scene reframed(const Scene& scene, bool wraps) {
  if (scene.region.empty() && !wraps) return scene;
  const Reframer reframer(scene.display, scene.canvas, scene.region, wraps);
  Scene moved = scene;
  moved.canvas = reframer.canvas();
  moved.wraps = reframer.wraps();
  moved.memo = std::make_shared<Memo>();  // Its passes are new ones.
  reframer.replace(moved.depth);
  reframer.replace(moved.normals);
  reframer.replace(moved.packed);
  reframer.replace(moved.albedo);
  reframer.replace(moved.diffuse);
  reframer.replace(moved.position);
  reframer.replace(moved.motion);
  reframer.replace(moved.alpha);
  reframer.replace(moved.materials);
  for (auto& pass : moved.ids) reframer.replace(pass);
  const auto replace_all = [&](auto& by_source) {
    for (auto& entry : by_source) reframer.replace(entry.second);
  };
  replace_all(moved.masks);
  replace_all(moved.depths);
  replace_all(moved.plates);
  replace_all(moved.data);
  if (scene.fine) moved.fine = std::make_shared<Scene>(reframed(*scene.fine, wraps));
  return moved;
}

std::optional<Picture> reframed(const Picture& picture, const Box& region, bool wraps) {
  if (region.empty() && !wraps) return std::nullopt;
  const Reframer reframer(picture.display, picture.canvas, region, wraps);
  return Picture{picture.display,   reframer.canvas(), reframer.canvas(), reframer(picture.color),
                 picture.has_alpha, picture.encoding,  picture.stored};
}

}  // namespace limn
