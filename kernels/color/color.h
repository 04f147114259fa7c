#pragma once

#include <array>
#include <cstdint>

#include "kernels/image/plane.h"

namespace limn::kernels {

/// The sRGB curve and its inverse, in place. Both carry on above 1, and are linear below 0.
void encode_srgb(float* row, int count);
void decode_srgb(float* row, int count);

/// A plain gamma curve, in place. A negative value keeps its sign.
void raise_to_power(float* row, float exponent, int count);

/// Multiplies each pixel by a matrix, which is given by rows.
void mix_channels(const std::array<float, 9>& matrix, const std::array<float*, 3>& rgb, int count);

/// Turns premultiplied colour into straight colour that a display format can hold, sRGB-encoding it if `encode`.
/// `light` (which may be null) is the share of each pixel that is light over transparency; where there is no alpha, all
/// of it is. Of light, the premultiplied colour is encoded and alpha is raised to carry it, so that it is as bright
/// over black as it was.
void straighten(const RgbaRow& pixels, const float* light, bool encode, int count);

/// Replaces each NaN or infinity by the mean of its nearest finite neighbours, and returns how many there were.
std::int64_t replace_non_finite(Plane& plane);

}  // namespace limn::kernels
