#pragma once

#include "core/base/source.h"
#include "core/scene/camera.h"
#include "core/scene/id_pass.h"
#include "core/scene/memo.h"
#include "core/scene/picture.h"
#include "kernels/surface/depth.h"

namespace limn {

using kernels::Depth;

struct Normals {
  kernels::Vectors xyz;        ///< As in kernels/surface/surface.h.
  bool in_view_space = false;  ///< Otherwise the world's.
};

/// Unity's packed depth and normals, as stored.
struct PackedSurface {
  Plane u, v, depth;
};

/// How far each pixel's surface moves, in pixels to the right and down.
struct Motion {
  std::array<Plane, 2> to_previous, to_next;  ///< To where it is in the frame before, and in the frame after.
};

/// Objects, by the place of their pass in Scene::ids.
using Picked = std::map<std::size_t, std::set<Id>>;

/// What is known of a frame beside its colour, whatever files it came from. Nothing in it changes, so copies are cheap
/// and threads may share it. It has what one step's Needs asked for, whatever the others did; a pass that is missing is
/// null. Planes cover the canvas.
struct Scene {
  template <class Value>
  using Shared = std::shared_ptr<const Value>;

  std::string name;  ///< For messages.
  Box display, canvas;
  double pixel_aspect = 1;  ///< A pixel's width over its height.
  bool wraps = false;       ///< The canvas repeats the display window to its left and right.

  Shared<Depth> depth{};
  Shared<Normals> normals{};
  Shared<PackedSurface> packed{};
  Shared<kernels::Rgba> albedo{};    ///< In the beauty's working space.
  Shared<kernels::Rgba> diffuse{};   ///< The same: the light on matte surfaces, without their colour.
  Shared<kernels::Rgba> position{};  ///< In the world, or at rest on the object.
  Shared<Motion> motion{};
  Shared<Plane> alpha{};  ///< The beauty's, before any effect. Null if it is the same all over.
  Camera camera{};

  std::vector<Shared<IdPass>> ids{};
  /// What each selector picks, by --cryptomatte and the selector's text.
  std::map<std::pair<std::string, std::string>, Picked> picks{};
  /// The place of the pass that tells objects apart best, by --cryptomatte.
  std::map<std::string, std::size_t> best_ids{};
  Shared<IdPass> materials{};
  std::map<Id, std::string> names{};  ///< Of the Cryptomatte objects in the frame.

  std::map<Source, Matte> masks{};
  std::map<Source, Shared<Depth>> depths{};
  std::map<std::pair<Source, bool>, Shared<kernels::Rgba>> plates{};  ///< Also by Needs::exact.
  std::map<Source, Shared<kernels::Rgba>> data{};
  std::map<Source, Shared<Picture>> textures{};  ///< Each in its own windows and colour space.

  /// Where depth, normals or IDs came at another size than the colour: a scene of those passes and the masks at the
  /// size of the largest, with the same picks. Otherwise null.
  Shared<Scene> fine{};
  /// Every scene of one frame has the same one.
  std::shared_ptr<Memo> memo = std::make_shared<Memo>();
  /// The part of the canvas that was rendered, if the passes show that the rest was not. Otherwise empty.
  Box region{};
  int frame = 0;  ///< Its number in the shot.

  /// Null if there is no ID pass.
  const IdPass* objects(const std::string& cryptomatte) const;
  /// These throw a file Error, naming `user` and the flags that would do, where the camera is not known.
  /// How many pixel heights a scene unit spans at that depth.
  double pixels_per_unit(double distance, std::string_view user) const;
  /// From the point (x, y), where pixel i spans i..i+1, toward the eye: in view space, with z = 1.
  std::array<double, 3> toward_eye(double x, double y, std::string_view user) const;
  Rotation normals_to_view(std::string_view user) const;
};

/// One axis of the turned normals, times `scale`, along a row from (x, y).
void turn_normals(const kernels::Vectors& normals, const Rotation& rotation, int axis, double scale, int x, int y,
                  float* out, int count);

}  // namespace limn
