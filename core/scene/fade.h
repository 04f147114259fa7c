#pragma once

#include "core/scene/needs.h"
#include "core/scene/scene.h"

namespace limn {

/// --fade and --mix-map: how much of an effect a surface gets, by its depth and by any pass.
struct Fade {
  std::vector<double> depths;  ///< Where it is full, and where it is nothing. Empty if depth does not matter.
  std::optional<Source> map;
  std::vector<double> map_values;  ///< The same for the map. Empty for the default.

  Params params();
  /// Throws a usage Error.
  void check() const;
  bool given() const { return !depths.empty() || map; }
  void want(Needs& needs) const;
  bool operator==(const Fade&) const = default;
};

/// Selected objects that fade alike.
struct FadingGroup {
  Matte coverage;
  Fade fade;
};

/// Stage::fade. `elsewhere` is for what no group covers.
Plane fade_plane(const Scene& scene, const Fade& elsewhere, const std::vector<FadingGroup>& groups);

}  // namespace limn
