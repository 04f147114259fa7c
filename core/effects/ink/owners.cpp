#include "core/effects/ink/owners.h"

#include "kernels/image/parallel.h"

namespace limn::ink {
namespace {

using kernels::Pixel;

/// An entry has a side of a line if it covers this much of the pixel there, which three objects may share.
constexpr float least_of_a_side = 0.3f;
/// A wire covers little of the pixels that it passes through.
constexpr float least_of_a_wire = 0.1f;

/// Calls visit(id, coverage) for each object in the pixel.
void for_each_object(const IdPass& pass, Pixel pixel, auto&& visit) {
  for (const std::vector<IdPass::Run>& rank : pass.ranks_at(pixel.y)) {
    const auto run = std::ranges::upper_bound(rank, pixel.x, {}, &IdPass::Run::x1);
    if (run != rank.end() && run->x0 <= pixel.x) visit(run->id, run->coverage);
  }
}

Id main_object(const IdPass& pass, Pixel pixel) {
  std::pair<float, Id> most{least_of_a_side, 0};
  for_each_object(pass, pixel, [&](Id id, float coverage) { most = std::max(most, {coverage, id}); });
  return most.second;
}

}  // namespace

Owners::Owners(const Sheet& sheet, const Style& otherwise, const std::vector<LineEntry>& entries)
    : passes_(sheet.passes()),
      objects_(passes_.objects(sheet.stage().cryptomatte)),
      has_selection_(sheet.stage().selection.given()) {
  if (!has_selection_) add_style(otherwise, entries, {});
  for (const auto& [place, ids] : sheet.stage().selection.excluded())
    add_objects(*passes_.ids.at(place), ids, excluded);
  for (const Selected& group : alike_as_one<Style>(sheet.stage().selection.groups())) {
    const auto owner = static_cast<int>(styles_.size());
    add_style(std::any_cast<Style>(group.style), entries, group.restyles);
    if (group.pass != nullptr) {
      add_objects(sheet.at_size(*group.pass), group.ids, owner);
    } else {
      add_matte(*sheet.at_size(group.coverage()), owner);
    }
  }
}

void Owners::add_style(const Style& style, const std::vector<LineEntry>& entries,
                       const std::vector<Restyle>& restyles) {
  styles_.push_back(style);
  std::vector<Style>& by_entry = line_styles_.emplace_back();
  for (const LineEntry& entry : entries) {
    std::any values = entry.over(style);
    for (const Restyle& restyle : restyles) restyle(values);
    by_entry.push_back(std::any_cast<Style>(values));
  }
}

void Owners::add_objects(const IdPass& pass, const std::set<Id>& ids, int owner) {
  auto table = std::ranges::find(tables_, &pass, &Table::pass);
  if (table == tables_.end()) table = tables_.insert(table, {&pass, {}});
  for (const Id id : ids) table->owners[id] = owner;
}

void Owners::add_matte(const Plane& matte, int owner) {
  if (matte_owners_.empty()) {
    matte_owners_ = Plane(passes_.canvas, float{nobody});
    matte_coverage_ = Plane(passes_.canvas, 0.0f);
  }
  const Box box = intersect(matte.box(), passes_.canvas);
  kernels::for_each_row(box, [&](int y) {
    const float* coverage = matte.at(box.x0, y);
    float *most = matte_coverage_.at(box.x0, y), *owners = matte_owners_.at(box.x0, y);
    for (int i = 0; i < box.width(); ++i) {
      if (coverage[i] < most[i]) continue;
      most[i] = coverage[i];
      owners[i] = static_cast<float>(owner);
    }
  });
}

int Owners::at(Pixel pixel, float least) const {
  std::pair<float, int> most{least, nobody};
  if (!matte_owners_.empty()) {
    most =
        std::max(most, {*matte_coverage_.at(pixel.x, pixel.y), static_cast<int>(*matte_owners_.at(pixel.x, pixel.y))});
  }
  for (const Table& table : tables_) {
    std::pair<float, int> main{0, nobody};
    float selected = 0;
    for_each_object(*table.pass, pixel, [&](Id id, float coverage) {
      const auto owner = table.owners.find(id);
      if (owner == table.owners.end()) return;
      main = std::max(main, {coverage, owner->second});
      selected += coverage;
    });
    most = std::max(most, {selected, main.second});
  }
  return most.second;
}

int Owners::on_side(Pixel pixel, Id object, float least) const {
  for (const Table& table : tables_) {
    if (object == 0 || table.pass != objects_) continue;
    if (const auto owner = table.owners.find(object); owner != table.owners.end()) return owner->second;
    if (tables_.size() == 1 && matte_owners_.empty()) return nobody;
  }
  return at(pixel, least);
}

int Owners::of(const kernels::StrokePoint& point) const {
  if (!has_selection_) return 0;
  const float least = (point.half_thickness > 0 ? least_of_a_wire : least_of_a_side) * point.visibility;
  const int front = on_side(point.front, point.front_id, least);
  if (front != nobody && !point.is_level) return std::max(front, nobody);
  return std::max({front, on_side(point.behind, point.behind_id, least), nobody});
}

Id Owners::object(const kernels::StrokePoint& point, int owner) const {
  if (objects_ == nullptr) return 0;
  const Id front = point.front_id != 0 ? point.front_id : main_object(*objects_, point.front);
  const bool owns_front = !has_selection_ || on_side(point.front, front, least_of_a_side) == owner;
  return front != 0 && owns_front ? front : main_object(*objects_, point.behind);
}

}  // namespace limn::ink
