#pragma once

#include <functional>

#include "kernels/image/plane.h"

namespace limn::kernels {

/// The weights of red, green and blue in luminance, for Rec. 709.
inline constexpr std::array<float, 3> luminance_weights{0.2126f, 0.7152f, 0.0722f};

/// Fills a row with each pixel's object, from 0 up to a count.
using ObjectRows = std::function<void(int y, int* out)>;

/// For a picture with no albedo pass: the colour that each pixel's surface has where it is well lit. `color` should
/// have its noise blurred away. `depth` may be null. All have one box.
Vectors guess_albedo(const Vectors& color, const Plane* depth, const ObjectRows& objects, int object_count);

}  // namespace limn::kernels
