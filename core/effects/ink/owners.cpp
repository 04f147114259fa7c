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

Owners::Owners(const Sheet& sheet, const Style& otherwise)
    : passes_(sheet.passes()),
      objects_(passes_.objects(sheet.stage().cryptomatte)),
      has_selection_(sheet.stage().selection.given()) {
  if (!has_selection_) styles_.push_back(otherwise);
  for (const Selected& group : sheet.stage().selection.groups()) {
    const auto owner = static_cast<int>(styles_.size());
    styles_.push_back(std::any_cast<Style>(group.style));
    if (group.pass != nullptr) {
      add_objects(sheet.at_size(*group.pass), group.ids, owner);
    } else {
      add_matte(*sheet.at_size(group.coverage()), owner);
    }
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

int Owners::of(const kernels::StrokePoint& point) const {
  if (!has_selection_) return 0;
  for (const Table& table : tables_) {
    if (point.wire == 0 || table.pass != objects_) continue;
    if (const auto owner = table.owners.find(point.wire); owner != table.owners.end()) return owner->second;
  }
  const float least = point.half_thickness > 0 ? least_of_a_wire : least_of_a_side;
  const int front = at(point.front, least);
  const auto depth = [&](Pixel pixel) { return passes_.depth ? *passes_.depth->z.at(pixel.x, pixel.y) : 0; };
  if (front != nobody && depth(point.front) != depth(point.behind)) return front;
  return std::max(front, at(point.behind, least));
}

Id Owners::object(const kernels::StrokePoint& point, int owner) const {
  if (objects_ == nullptr) return 0;
  if (point.wire != 0 && objects_->objects().contains(point.wire)) return point.wire;
  const Id front = main_object(*objects_, point.front);
  const bool owns_front = !has_selection_ || at(point.front, least_of_a_side) == owner;
  return front != 0 && owns_front ? front : main_object(*objects_, point.behind);
}

}  // namespace limn::ink
