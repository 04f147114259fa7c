#include "core/scene/overlap.h"

namespace limn {
namespace {

/// Rounding and sampling noise make two coverages of one thing differ by less.
constexpr float coverage_doubt = 0.05f;

Selected with_ids(Selected item, const IdPass* pass, std::set<Id> ids) {
  item.pass = pass;
  item.ids = ids;
  item.coverage = [pass, kept = std::move(ids)] { return pass->matte(kept); };
  return item;
}

Selected with_matte(Selected item, Plane coverage) {
  item.pass = nullptr;
  item.ids.clear();
  item.coverage = [matte = Matte(std::make_shared<Plane>(std::move(coverage)))] { return matte; };
  return item;
}

/// Calls visit(x, y, a's value, b's value) for each pixel of a's box.
void for_each_pair(const Plane& a, const Plane& b, auto visit) {
  for (int y = a.box().y0; y < a.box().y1; ++y) {
    for (int x = a.box().x0; x < a.box().x1; ++x) visit(x, y, *a.at(x, y), b.box().contains(x, y) ? *b.at(x, y) : 0.0f);
  }
}

bool lies_within(const Plane& part, const Plane& other) {
  bool is_within = true;
  for_each_pair(part, other, [&](int, int, float a, float b) { is_within &= a <= b + coverage_doubt; });
  return is_within;
}

}  // namespace

Division divide(const Selected& whole, const Selected& area) {
  if (whole.pass != nullptr && whole.pass == area.pass) {
    std::set<Id> outside, inside;
    for (const Id id : whole.ids) (area.ids.contains(id) ? inside : outside).insert(id);
    if (inside.empty()) return {whole, std::nullopt};
    if (outside.empty()) return {std::nullopt, whole};
    return {with_ids(whole, whole.pass, std::move(outside)), with_ids(whole, whole.pass, std::move(inside))};
  }
  const Matte own = whole.coverage(), other = area.coverage();
  Plane outside(own->box()), inside(own->box());
  bool overlaps = false;
  for_each_pair(*own, *other, [&](int x, int y, float a, float b) {
    overlaps |= a + b > 1 + coverage_doubt;
    *inside.at(x, y) = std::min(a, b);
    *outside.at(x, y) = std::max(a - b, 0.0f);
  });
  if (lies_within(*own, *other)) return {std::nullopt, whole};
  if (!overlaps) return {whole, std::nullopt};
  if (area.pass != nullptr && lies_within(*other, *own))
    return {with_matte(whole, std::move(outside)), with_ids(whole, area.pass, area.ids)};
  return {with_matte(whole, std::move(outside)), with_matte(whole, std::move(inside))};
}

}  // namespace limn
