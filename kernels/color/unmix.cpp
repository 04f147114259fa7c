#include "kernels/color/unmix.h"

#include <cmath>
#include <optional>

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/image/search.h"

namespace limn::kernels {
namespace {

using Rgb = std::array<float, 3>;

/// Coverage within this of 0 or 1 is pure: a render's filter has long, faint tails.
constexpr float trace = 0.004f;
/// No filter spreads an edge farther. Past it the matte is soft for some other reason, and says nothing of the colour.
constexpr int widest_edge = 2;

/// The mean colour of the closest pixels whose coverage is `wanted`.
std::optional<Rgb> pure_color(const Rgba& color, const CoverageAt& matte, int x, int y, float wanted) {
  for (int radius = 1; radius <= widest_edge; ++radius) {
    const Box around = intersect(Box{x, y, x + 1, y + 1}.grown(radius), color[0].box());
    Rgb sum{};
    float count = 0;
    for (int v = around.y0; v < around.y1; ++v) {
      for (int u = around.x0; u < around.x1; ++u) {
        if (std::abs(matte(u, v) - wanted) > trace) continue;
        for (int c = 0; c < 3; ++c) sum[c] += *color[c].at(u, v);
        ++count;
      }
    }
    if (count > 0) return Rgb{sum[0] / count, sum[1] / count, sum[2] / count};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Rgb> own_color(const Rgba& color, const CoverageAt& matte, int x, int y) {
  const float share = matte(x, y);
  if (share <= trace || share >= 1 - trace) return std::nullopt;
  const std::optional<Rgb> object = pure_color(color, matte, x, y, 1);
  const std::optional<Rgb> behind = object ? std::nullopt : pure_color(color, matte, x, y, 0);
  if (!object && !behind) return std::nullopt;
  Rgb own{};
  for (int c = 0; c < 3; ++c) {
    const float pixel = *color[c].at(x, y);
    const float found = object ? (*object)[c] : (pixel - (1 - share) * (*behind)[c]) / share;
    own[c] = std::clamp(found, 0.0f, std::max(pixel, 0.0f) / share);  // It gives no more than the whole pixel has.
  }
  return own;
}

std::vector<OwnColor> unmix(const Rgba& color, const Plane& matte) {
  const Box& box = matte.box();
  assert(intersect(box, color[0].box()) == box);
  const CoverageAt coverage = [view = matte.view(color[0].box())](int x, int y) { return view.value(x, y); };
  return collect_rows<OwnColor>(box, [&](int y, auto& found) {
    Plane partial = Plane::scratch(box.width());
    hold_out(matte.row(y), matte.row(y), partial.row(0), box.width());
    for_each_nonzero(partial.row(0), box.width(), [&](int i) {
      if (const auto own = own_color(color, coverage, box.x0 + i, y)) found.push_back({box.x0 + i, y, *own});
    });
  });
}

}  // namespace limn::kernels
