#pragma once

#include "core/effects/effect.h"

namespace limn {

/// The --occlusion flag, and what follows from it.
class Occlusion {
 public:
  explicit Occlusion(bool by_default) : by_default_(by_default), on_(by_default) {}

  Param param(std::string help) { return toggle("occlusion", on_, std::move(help)); }
  bool on(const Stage& stage) const { return on_ && !stage.exact && stage.scene.depth; }
  void want(Needs& needs, bool exact) const;
  /// Over `region`, the coverage of whatever is in front of the matte. Empty if occlusion is off or there is no depth.
  Plane occluders(const Stage& stage, const Matte& matte, const Box& region) const;
  /// The same with a soft edge, to hold light out by.
  Plane holdout(const Stage& stage, const Matte& matte, const Box& region) const;

 private:
  bool by_default_, on_;
};

}  // namespace limn
