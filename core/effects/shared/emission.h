#pragma once

#include "core/effects/shared/emitter.h"

/// The ways in which a glow can emit from more, or less, than the selection.
namespace limn {

/// The object, enlarged about its centroid. What enlarging adds emits only where nothing is in front of it.
std::vector<Emitter> scaled_emitters(const Stage& stage, const Emitter& object, double scale);

/// Removes the parts of `coverage` where `depth` lies behind the scene's.
void hide_behind_scene(const Stage& stage, Plane& coverage, const Plane& depth);

/// Narrows the emitters to where the frame is brighter than the threshold. A pixel emits in full once any pixel beside
/// it is that bright, so that a thin line gives the same light however it straddles pixels. An emitter with a colour
/// gives that colour at the frame's brightness.
void keep_bright(const Stage& stage, std::vector<Emitter>& emitters, float threshold);

/// Takes out what is negative, and dims each pixel until no channel is above `limit`. The planes have one box.
void keep_within(std::span<Plane> channels, std::optional<float> limit);

/// A light that is broad where it leaves the frame goes on beyond it, and a small one does not. It gets a border of one
/// pixel past the canvas, which a blur then continues without end.
struct Overflow {
  Box canvas;
  double across, down;  ///< How many pixels make a light broad. With 0, nothing goes on.

  /// The box of a light's plane, with a border on the sides that the light is so near.
  Box room_for(Box box) const;
  void fill(Plane& light) const;
};

}  // namespace limn
