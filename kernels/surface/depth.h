#pragma once

#include "kernels/image/plane.h"
#include "kernels/surface/surface.h"

namespace limn::kernels {

/// How much nearer one surface must be to stand in front of another, as a share of Depth::scale_at. It is more than a
/// curved surface recedes between its last solid pixel and its edge.
inline constexpr float occluding_step = 0.01f;
/// A step counts from this many times the uncertainty. Half of it, the weakest that a line follows, is clear of one
/// level of rounding.
inline constexpr float uncertainties_in_a_step = 2.5f;

/// Under a Gaussian this wide some 70 single samples vote, which brings their noise under a tenth.
inline constexpr double sigma_of_a_vote = 2.5;

/// A depth pass, with what is needed to judge a step in it.
struct Depth {
  /// Distance along the view axis, and background_depth where nothing was hit.
  Plane z;
  /// 0 where z counts from the eye: a step is then judged as a share of z, and planes are linear in 1 / z. Otherwise
  /// the zero of z means nothing, as under an orthographic camera: a step is judged as a share of this length, and
  /// planes are linear in z.
  float yardstick = 0;
  /// For each pixel, the largest step to a neighbour that rounding and noise explain, in the units of z. Empty for a
  /// clean float pass.
  Plane uncertainty{};
  /// 1 where single samples of several surfaces are mingled, as under blur, in hair, or behind a faint pane. No one
  /// pixel can be trusted there, though a vote among many can. Empty if there is no such place.
  Plane speckled{};

  /// The length of which a step at that depth is a share.
  float scale_at(float depth) const { return yardstick > 0 ? yardstick : depth; }
  float uncertainty_at(int x, int y) const { return uncertainty.empty() ? 0 : uncertainty.clamped(x, y); }
  bool is_speckled(int x, int y) const { return !speckled.empty() && speckled.clamped(x, y) > 0; }

  /// The test of a step in depth: the least difference that counts, at that depth and pixel.
  float least_step(float depth, int x, int y, float share = occluding_step) const {
    return std::max(share * scale_at(depth), uncertainties_in_a_step * uncertainty_at(x, y));
  }
  /// The same where speckle does no harm: in one of many votes, or in a block of pixels that agree.
  float least_step_despite_speckle(float depth, int x, int y) const {
    return is_speckled(x, y) ? occluding_step * scale_at(depth) : least_step(depth, x, y);
  }
};

}  // namespace limn::kernels
