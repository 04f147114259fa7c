#pragma once

// Jorge Jimenez's interleaved gradient noise.
float InterleavedGradientNoise(float2 pixel, int frame) {
  return frac(52.9829189 * frac(dot(pixel + 5.588238 * frame, float2(0.06711056, 0.00583715))));
}
