#pragma once

#include <span>
#include <vector>

#include "kernels/image/plane.h"

namespace limn::kernels {

/// The weights of red, green and blue in luminance, for Rec. 709.
inline constexpr std::array<float, 3> luminance_weights{0.2126f, 0.7152f, 0.0722f};

/// The pixels of one object, as boxes that are one row high.
using Region = std::vector<Box>;

/// For a picture with no albedo pass: the flat colour that each pixel's surface has where it is well lit. `color`
/// should have its noise blurred away. Each of its pixels is in one of the objects.
Vectors guess_albedo(const Vectors& color, std::span<const Region> objects);

}  // namespace limn::kernels
