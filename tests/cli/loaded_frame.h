#pragma once

#include "core/load/loader.h"
#include "tests/cli/pass_files.h"

namespace limn::test {

/// Pass flags, as recipe keys and their values.
using Flags = std::vector<std::pair<std::string, std::string>>;

inline Needs surface_needs() {
  Needs needs;
  needs.passes = {Pass::depth, Pass::normals};
  return needs;
}

/// The scene that effects get from a file, and the warnings on the way.
struct LoadedFrame {
  std::string warned;
  Scene scene;

  explicit LoadedFrame(const std::filesystem::path& file, const Flags& flags = {},
                       const Needs& needs = surface_needs()) {
    PassOptions options;
    Settings settings;
    for (const auto& [key, value] : flags) settings.push_back({key, {value}, key, file.parent_path()});
    apply_settings(options.params(), settings);
    options.check();
    const ColorOptions color;
    Warnings warnings([this](const std::string& message) { warned += message; });
    scene = Loader({file, std::identity(), options, color}, warnings).load(needs);
  }

  const Plane& depth() const { return scene.depth->z; }
  float distance_from(const std::array<float, 3>& normal, int x = 3, int y = 3) const {
    const kernels::Vectors& all = scene.normals->xyz;
    return std::hypot(*all[0].at(x, y) - normal[0], *all[1].at(x, y) - normal[1], *all[2].at(x, y) - normal[2]);
  }
};

}  // namespace limn::test
