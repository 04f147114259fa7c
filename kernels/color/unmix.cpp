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

/// The mean colour of the closest pixels whose coverage is `wanted`. No filter spreads an edge past the patch: there
/// the matte is soft for some other reason, and says nothing of the colour.
std::optional<Rgb> pure_color(const Rgba& color, const Patch& matte, int x, int y, float wanted) {
  const Patch::Pixels pure = matte.between(wanted - trace, wanted + trace), close = pure & Patch::closest;
  Rgb sum{};
  float count = 0;
  Patch::for_each(close != 0 ? close : pure, [&](int dx, int dy) {
    if (!color[0].box().contains(x + dx, y + dy)) return;
    for (int c = 0; c < 3; ++c) sum[c] += *color[c].at(x + dx, y + dy);
    ++count;
  });
  return count > 0 ? std::optional(Rgb{sum[0] / count, sum[1] / count, sum[2] / count}) : std::nullopt;
}

}  // namespace

std::optional<Rgb> own_color(const Rgba& color, const Patch& matte, int x, int y) {
  const float share = matte.middle();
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
