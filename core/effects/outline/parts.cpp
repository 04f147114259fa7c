#include <unordered_map>

#include "core/effects/outline/band.h"
#include "kernels/image/parallel.h"

namespace limn::outline {
namespace {

using kernels::Coverage;

/// Each item is some objects of the pass, whose reading serves as it is.
std::vector<Stratum> strata_of_objects(const Stage& stage, const IdPass& pass, const std::vector<Selected>& items) {
  std::unordered_map<Id, Id> part_of;
  Box bounds;
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (const Id id : items[i].ids) part_of[id] = static_cast<Id>(i + 1);
    bounds = unite(bounds, pass.bounds(items[i].ids));
  }
  return read_relabelled(stage.scene, pass, bounds, [&](Id id) {
    const auto part = part_of.find(id);
    return part != part_of.end() ? part->second : 0;
  });
}

/// The items' mattes are read together, as the objects of one pass would be.
std::vector<Stratum> strata_of_mattes(const Stage& stage, const std::vector<Selected>& items) {
  if (items.size() == 1) return read_matte(stage.scene, items[0].coverage()).strata;
  std::vector<std::vector<Coverage::Run>> rows(stage.canvas().height());
  Box bounds;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Matte matte = items[i].coverage();
    const Coverage part(stage.view(*matte), intersect(matte->box(), stage.canvas()));
    bounds = unite(bounds, part.box());
    kernels::for_each_row(part.box(), [&](int y) {
      part.for_each_run(part.box().x0, part.box().x1, y, [&](int x0, int x1, Coverage::Shares shares) {
        if (!shares.empty())
          rows[y - stage.canvas().y0].push_back({x0, x1, {static_cast<Id>(i + 1), shares[0].amount}});
      });
    });
  }
  Coverage all(with_contour_margin(bounds, stage.scene));
  kernels::for_each_row(all.box(), [&](int y) { all.set_row(y, rows[y - stage.canvas().y0]); });
  return read_frame(std::move(all), stage.scene.depth.get(), nullptr).strata;
}

}  // namespace

Parts find_parts(const Stage& stage, const std::vector<Selected>& items) {
  if (items.empty()) return {};
  const IdPass* pass = items.front().pass;
  const auto is_in_reading = [&](const Selected& item) {
    return item.pass == pass && (!item.ids.contains(0) || is_sharp_opaque_index(stage.scene, pass));
  };
  const bool of_one_pass = pass != nullptr && std::ranges::all_of(items, is_in_reading);
  Parts parts{{}, of_one_pass ? strata_of_objects(stage, *pass, items) : strata_of_mattes(stage, items)};
  for (const Selected& item : items) {
    Color& color = parts.styles.emplace_back(std::any_cast<Style>(item.style)).color;
    color = {stage.working(color), color.opacity};
  }
  const std::vector<Detail> details = details_of(
      stage.selection, [&](const std::any& style) { return stage.pixels(std::any_cast<Style>(style).detail); });
  for (Stratum& stratum : parts.strata) stratum = merged(stratum, details);
  return parts;
}

}  // namespace limn::outline
