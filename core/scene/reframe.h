#pragma once

#include "core/scene/picture.h"
#include "core/scene/scene.h"

/// A frame as effects are to see it. Every effect continues what lies at the canvas's edge, so moving that edge gives
/// them all render regions and panoramas at once. The canvas of a region is the region alone. That of a panorama
/// repeats the display window for half a turn to the left and to the right, unless a region keeps its ends apart.
namespace limn {

Scene reframed(const Scene& scene, bool wraps);
/// `region` is the scene's. None if the picture will do as it is.
std::optional<Picture> reframed(const Picture& picture, const Box& region, bool wraps);

}  // namespace limn
