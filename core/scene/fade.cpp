// A pixel has one depth, which on an object's edge is as often that of the sky. So a pixel that a group only partly
// covers reads the depth and the map at a neighbour that is surely the group's. Where groups share a pixel, their
// values are weighted by coverage.
#include "core/scene/fade.h"

#include "core/base/text.h"
#include "kernels/image/parallel.h"

namespace limn {
namespace {

/// A Fade on one scene.
class Ramps {
 public:
  Ramps(const Scene& scene, const Fade& fade) {
    if (!fade.depths.empty()) ramps_.push_back({&scene.depth->z, fade.depths[0], fade.depths[1]});
    if (!fade.map) return;
    const bool is_mist = lower_case(fade.map->layer).find("mist") != std::string::npos;
    const std::vector<double> usual = is_mist ? std::vector{0.0, 1.0} : std::vector{1.0, 0.0};
    const std::vector<double>& values = fade.map_values.empty() ? usual : fade.map_values;
    ramps_.push_back({&scene.data.at(*fade.map)->front(), values[0], values[1]});
  }

  float at(int x, int y) const {
    double share = 1;
    for (const auto& [plane, full, none] : ramps_)
      share *= std::clamp((*plane->at(x, y) - none) / (full - none), 0.0, 1.0);
    return static_cast<float>(share);
  }

 private:
  struct Ramp {
    const Plane* plane;
    double full, none;
  };

  std::vector<Ramp> ramps_;
};

/// The pixel itself if the matte fills it; else the nearest to the eye of the neighbours that it fills, or of those
/// that it touches, as on a wire.
std::array<int, 2> surest_pixel(const Plane& matte, const Depth* depth, int x, int y) {
  constexpr float filled = 0.99f;
  std::array best{x, y};
  if (*matte.at(x, y) >= filled) return best;
  const auto sureness = [&](int u, int v) {
    const float coverage = *matte.at(u, v);
    return std::tuple(coverage >= filled, coverage > 0, depth != nullptr ? -*depth->z.at(u, v) : coverage);
  };
  const Box around = intersect(Box{x, y, x + 1, y + 1}.grown(1), matte.box());
  for (int v = around.y0; v < around.y1; ++v) {
    for (int u = around.x0; u < around.x1; ++u) {
      if (sureness(u, v) > sureness(best[0], best[1])) best = {u, v};
    }
  }
  return best;
}

}  // namespace

Params Fade::params() {
  constexpr double farthest = 1e9;
  return {useful({0, 100}, numbers("fade", "NEAR,FAR", depths, 2, {0, farthest},
                                   "Fade the effect from full at the first depth to nothing at the second.")),
          source("mix-map", map,
                 "Fade the effect by this pass: full where it is 1, and nothing where it is 0. A Mist layer is read "
                 "the other way round."),
          useful({0, 1}, numbers("mix-range", "FULL,NONE", map_values, 2, {-farthest, farthest},
                                 "The values of --mix-map at which the effect is full, and nothing."))};
}

void Fade::check() const {
  if (!depths.empty() && depths[0] == depths[1]) throw usage_error("--fade: the two depths are the same");
  if (map_values.empty()) return;
  if (!map) throw usage_error("--mix-range needs --mix-map");
  if (map_values[0] == map_values[1]) throw usage_error("--mix-range: the two values are the same");
}

void Fade::want(Needs& needs) const {
  if (!depths.empty()) needs.require_scene_depth("--fade");
  if (map) needs.data.push_back(*map);
}

Plane fade_plane(const Scene& scene, const Fade& elsewhere, const std::vector<FadingGroup>& groups) {
  const Box& canvas = scene.canvas;
  const Ramps plain(scene, elsewhere);
  std::vector<Ramps> ramps;
  ramps.reserve(groups.size());
  for (const FadingGroup& group : groups) ramps.emplace_back(scene, group.fade);
  Plane fade(canvas, 0.0f);
  kernels::for_each_row(canvas, [&](int y) {
    std::vector<float> covered(canvas.width());
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const Plane& matte = *groups[i].coverage;
      for (int x = matte.box().x0; x < matte.box().x1 && matte.box().has_row(y); ++x) {
        if (*matte.at(x, y) <= 0) continue;
        const auto [u, v] = surest_pixel(matte, scene.depth.get(), x, y);
        *fade.at(x, y) += *matte.at(x, y) * ramps[i].at(u, v);
        covered[x - canvas.x0] += *matte.at(x, y);
      }
    }
    for (int x = canvas.x0; x < canvas.x1; ++x) {
      const float total = covered[x - canvas.x0];
      *fade.at(x, y) = total > 0 ? *fade.at(x, y) / total : plain.at(x, y);
    }
  });
  return fade;
}

}  // namespace limn
