#pragma once

#include <span>

/// Rows of cel shading: how much light a surface gets, and the flat tone that stands for it.
namespace limn::kernels {

/// Whether there is a matte surface to shade: 0 where the albedo is black, as for glass, or `depth` is at least `sky`.
/// `depth` may be null.
void find_matte_surface(const float* albedo, const float* depth, float sky, float* out, int count);

/// How much of each pixel the surface covers. Where `least_near` shows a pixel with no surface close by, that is its
/// albedo's share of the most that is near.
void surface_coverage(const float* surface, const float* least_near, const float* albedo, const float* most_near,
                      float* out, int count);

/// 1 where the picture is about what a light of `full` gives on that albedo, and 0 where it is far brighter: on an
/// emitter, or in a glint.
void reflected_share(const float* brightness, const float* albedo, float full, float* out, int count);

/// The light from 0 at `dark` to 1 at `full`. It stops a little past both, so that smoothing moves no border.
void normalise_light(const float* light, float dark, float full, float* out, int count);

/// Rows of light around one. `here` may be read one pixel past each end.
struct LightRows {
  const float *above, *here, *below;
};

/// The share of the thresholds that the light has passed. Each border is anti-aliased by the light's gradient, and
/// spread over a further `softness` of the light.
void flat_tones(const LightRows& light, std::span<const float> thresholds, float softness, float* out, int count);

}  // namespace limn::kernels
