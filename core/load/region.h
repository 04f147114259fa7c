#pragma once

#include <functional>

#include "core/scene/picture.h"
#include "core/scene/scene.h"

namespace limn {

/// The part of the canvas that was rendered, for a frame that --region says is a render region. Empty if that is all.
Box stated_region(const Picture& beauty);

/// The same for a frame that shows it by itself, and otherwise empty. load() gives its IDs and depth, if they are
/// needed.
Box evident_region(const Picture& beauty, const std::function<Scene()>& load);

}  // namespace limn
