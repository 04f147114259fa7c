#include "kernels/color/unmix.h"

#include <cmath>
#include <optional>

#include "kernels/image/float4.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/image/search.h"

namespace limn::kernels {
namespace {

using Rgb = std::array<float, 3>;

/// Coverage within this of 0 or 1 is pure: a render's filter has long, faint tails.
constexpr float trace = 0.004f;
/// No filter spreads an edge farther. Past it the matte is soft for some other reason, and says nothing of the colour.
constexpr int widest_edge = Patch::reach;

/// The mean colour of the closest pixels that are all object, and of those that are none of it.
struct PureColors {
  std::optional<Rgb> object, behind;  ///< The search ends once it has the first.

  PureColors(const Rgba& color, const Patch& matte, int x, int y) {
    for (int radius = 1; radius <= widest_edge && !object; ++radius) {
      std::array<Float4, 3> sums{};  // Behind, mixed and object.
      for (int v = y - radius; v <= y + radius; ++v) {
        for (int u = x - radius; u <= x + radius; u += std::abs(v - y) == radius ? 1 : 2 * radius) {
          if (!color[0].box().contains(u, v)) continue;
          const float share = matte.at(u - x, v - y);
          const int kind =
              1 + static_cast<int>(std::abs(share - 1) <= trace) - static_cast<int>(std::abs(share) <= trace);
          sums[kind] += Float4{*color[0].at(u, v), *color[1].at(u, v), *color[2].at(u, v), 1};
        }
      }
      const auto mean = [](Float4 sum) {
        return sum[3] > 0 ? std::optional(Rgb{sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3]}) : std::nullopt;
      };
      object = mean(sums[2]);
      if (!behind) behind = mean(sums[0]);
    }
  }
};

}  // namespace

std::optional<Rgb> own_color(const Rgba& color, const Patch& matte, int x, int y) {
  const float share = matte.at(0, 0);
  if (share <= trace || share >= 1 - trace) return std::nullopt;
  const auto [object, behind] = PureColors(color, matte, x, y);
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
  const View view = matte.view(color[0].box());
  return collect_rows<OwnColor>(box, [&](int y, auto& found) {
    Plane partial = Plane::scratch(box.width());
    hold_out(matte.row(y), matte.row(y), partial.row(0), box.width());
    for_each_nonzero(partial.row(0), box.width(), [&](int i) {
      if (const auto own = own_color(color, patch_of(view, box.x0 + i, y), box.x0 + i, y))
        found.push_back({box.x0 + i, y, *own});
    });
  });
}

}  // namespace limn::kernels
