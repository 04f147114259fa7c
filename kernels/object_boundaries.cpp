#include "kernels/object_boundaries.h"

#include <bit>
#include <cmath>
#include <optional>

#include "kernels/parallel.h"
#include "kernels/search.h"

namespace limn::kernels {
namespace {

/// A slice through a thin object along one axis.
struct Slice {
  Point centre;
  float thickness;
};

std::optional<Slice> slice(const ObjectCoverage& objects, std::uint32_t id, int x, int y, bool down) {
  constexpr float faintest = 0.08f, thickest = 1.5f;
  const auto at = [&](int steps) { return objects.of(id, down ? x : x + steps, down ? y + steps : y); };
  const float middle = at(0);
  if (middle < faintest) return std::nullopt;
  const float before = at(-1), after = at(1), thickness = before + middle + after;
  if (middle <= before || middle < after || thickness > thickest || std::max(at(-2), at(2)) > middle / 4)
    return std::nullopt;
  const double offset = (after - before) / thickness;
  return Slice{{x + (down ? 0 : offset), y + (down ? offset : 0)}, thickness};
}

}  // namespace

std::uint32_t ObjectCoverage::label(int x, int y) const { return std::bit_cast<std::uint32_t>(*labels.at(x, y)); }

float ObjectCoverage::of(std::uint32_t id, int x, int y) const {
  x = labels.box().clamp_x(x);
  y = labels.box().clamp_y(y);
  const std::vector<Share>& row = mixed[y - labels.box().y0];
  auto share = std::partition_point(row.begin(), row.end(), [x](const Share& other) { return other.x < x; });
  if (share == row.end() || share->x != x) return label(x, y) == id ? 1 : 0;
  for (; share != row.end() && share->x == x; ++share) {
    if (share->id == id) return share->coverage;
  }
  return 0;
}

Crossings object_crossings(const ObjectCoverage& objects) {
  const Box& box = objects.labels.box();
  const bool anti_aliased =
      std::any_of(objects.mixed.begin(), objects.mixed.end(), [](const auto& row) { return !row.empty(); });
  return collect_rows<Crossing>(box, [&](int y, auto& found) {
    const float* row = objects.labels.row(y);
    for (const bool down : {false, true}) {
      if (down && y + 1 == box.y1) break;
      const float* next = down ? objects.labels.row(y + 1) : row + 1;
      for_each_change({next, next, next, next}, row, box.width() - (down ? 0 : 1), [&](int i) {
        Crossing crossing{box.x0 + i, y, down};
        const int x1 = crossing.next_x(), y1 = crossing.next_y();
        const std::uint32_t first = objects.label(crossing.x, y), second = objects.label(x1, y1);
        const float lead = objects.of(first, crossing.x, y) - objects.of(second, crossing.x, y);
        const float lag = objects.of(second, x1, y1) - objects.of(first, x1, y1);
        if (lead + lag > 0) crossing.at = lead / (lead + lag);
        if (anti_aliased) crossing.doubt = 0;
        found.push_back(crossing);
      });
    }
  });
}

std::vector<Stroke> thin_objects(const ObjectCoverage& objects) {
  const Box& box = objects.labels.box();
  return collect_rows<Stroke>(box, [&](int y, auto& found) {
    for (const ObjectCoverage::Share& share : objects.mixed[y - box.y0]) {
      for (const bool down : {false, true}) {
        const std::optional<Slice> here = slice(objects, share.id, share.x, y, down);
        for (int side = -1; here && side <= 1; ++side) {
          const int x1 = share.x + (down ? 1 : side), y1 = y + (down ? side : 1);
          const std::optional<Slice> next =
              box.contains(x1, y1) ? slice(objects, share.id, x1, y1, down) : std::nullopt;
          if (!next) continue;
          const double dx = next->centre.x - here->centre.x, dy = next->centre.y - here->centre.y;
          // A slice through a slanting line is longer than the line is thick.
          const double radius = (here->thickness + next->thickness) / 4 / std::sqrt(dx * dx + dy * dy);
          found.push_back({here->centre, next->centre, static_cast<float>(radius)});
        }
      }
    }
  });
}

}  // namespace limn::kernels
