#include "core/scene/selection.h"

#include "core/scene/overlap.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

void add(Picked& to, const Picked& more) {
  for (const auto& [pass, ids] : more) to[pass].insert(ids.begin(), ids.end());
}

/// target = operation(target, other), where they overlap.
void combine(Plane& target, const Plane& other, auto operation) {
  const Box both = intersect(target.box(), other.box());
  kernels::for_each_row(both, [&](int y) {
    operation(target.at(both.x0, y), other.at(both.x0, y), target.at(both.x0, y), both.width());
  });
}

void transform(Plane& plane, auto operation) {
  kernels::for_each_row(plane.box(), [&](int y) { operation(plane.row(y), plane.box().width()); });
}

Plane merged(const std::vector<Matte>& mattes, auto operation) {
  Box bounds;
  for (const Matte& matte : mattes) bounds = unite(bounds, matte->box());
  Plane all(bounds, 0.0f);
  for (const Matte& matte : mattes) combine(all, *matte, operation);
  return all;
}

}  // namespace

Params SelectionEntry::params() {
  return {
      common(limn::selectors(
          "select", select,
          "Indices (3,5-7), an ID colour (#ff0000), or a Cryptomatte name or wildcard. name: in front forces a name.")),
      limn::selectors("exclude", exclude, "Take these away; from everything, if nothing is selected."),
      flag("invert", invert, "Take the rest instead."),
      source("mask", mask, "Select by a matte: its first channel, or FILE:A for its alpha."),
  };
}

Params SelectionRequest::params() {
  return {
      text("cryptomatte", "NAME", cryptomatte,
           "The Cryptomatte to search. Default: the one of objects, then the others."),
      flag("allow-empty", allow_empty, "Accept a name that matches nothing in any frame."),
  };
}

std::vector<Selector> SelectionRequest::selectors() const {
  std::vector<Selector> all;
  for (const SelectionEntry& entry : entries) {
    all.insert(all.end(), entry.select.begin(), entry.select.end());
    all.insert(all.end(), entry.exclude.begin(), entry.exclude.end());
  }
  return all;
}

void SelectionRequest::want(Needs& needs) const {
  needs.cryptomatte = cryptomatte;
  needs.selectors = selectors();
  for (const SelectionEntry& entry : entries) {
    if (entry.mask) needs.masks.push_back(*entry.mask);
    entry.fade.want(needs);
  }
}

bool Selection::Shape::is_plain() const {
  return ids.size() == 1 && holes.empty() && !mask && !everything && !invert && overridden_by.empty();
}

void Selection::Shape::take_away(const Picked& objects) {
  const bool one_part = ids.size() == 1 && !mask && !everything;
  for (const auto& [pass, taken] : objects) {
    const auto own = ids.find(pass);
    if (own != ids.end()) std::erase_if(own->second, [&gone = taken](Id id) { return gone.contains(id); });
    if (own == ids.end() || !one_part) holes[pass].insert(taken.begin(), taken.end());
  }
}

Selection::Shape Selection::shape_of(const SelectionEntry& entry, const std::string& cryptomatte) const {
  const auto picked = [&](const std::vector<Selector>& selectors) {
    Picked objects;
    for (const Selector& selector : selectors) add(objects, scene_.picks.at({cryptomatte, selector.text}));
    return objects;
  };
  Shape shape;
  shape.ids = picked(entry.select);
  if (entry.mask) shape.mask = scene_.masks.at(*entry.mask);
  shape.everything = !entry.names_objects();
  shape.invert = entry.invert;
  shape.style = entry.style;
  shape.fade = &entry.fade;
  shape.take_away(picked(entry.exclude));
  return shape;
}

Selection::Selection(const SelectionRequest& request, const Scene& scene, bool hard)
    : scene_(scene), hard_(hard), is_implied_(request.is_implied) {
  Picked later_objects;
  std::vector<Matte> later_mattes;
  for (auto entry = request.entries.rbegin(); entry != request.entries.rend(); ++entry) {
    const Shape whole = shape_of(*entry, request.cryptomatte);
    if (entry->only_restyles) {
      restyles_.emplace(restyles_.begin(), whole, &*entry);
      continue;
    }
    for (const Selector& selector : entry->invert ? std::vector<Selector>() : entry->exclude)
      add(excluded_, scene_.picks.at({request.cryptomatte, selector.text}));
    Shape& left = shapes_.emplace_back(whole);
    left.overridden_by = whole.invert ? mattes_of(later_objects) : std::vector<Matte>();
    left.overridden_by.insert(left.overridden_by.end(), later_mattes.begin(), later_mattes.end());
    if (!whole.invert) left.take_away(later_objects);

    if (std::next(entry) == request.entries.rend()) break;
    if (!whole.mask && !whole.everything && !whole.invert && whole.holes.empty()) {
      add(later_objects, whole.ids);
    } else {
      later_mattes.push_back(coverage(whole));
    }
  }
  std::reverse(shapes_.begin(), shapes_.end());
}

std::vector<Matte> Selection::mattes_of(const Picked& objects) const {
  std::vector<Matte> mattes;
  for (const auto& [pass, ids] : objects) mattes.push_back(scene_.ids[pass]->matte(ids));
  return mattes;
}

Matte Selection::coverage(const Shape& shape) const {
  const Box& canvas = scene_.canvas;
  std::vector<Matte> parts = mattes_of(shape.ids);
  if (shape.everything) parts.push_back(std::make_shared<Plane>(canvas, 1.0f));
  if (shape.mask) parts.push_back(shape.mask);
  if (parts.size() == 1 && shape.holes.empty() && shape.overridden_by.empty() && !shape.invert && !hard_)
    return parts.front();

  Plane matte = merged(parts, kernels::maximum);
  for (const Matte& hole : mattes_of(shape.holes)) combine(matte, *hole, kernels::limit_to_rest);
  if (shape.invert) {
    matte = Plane(canvas, matte.view(canvas));
    transform(matte, [](float* row, int count) { kernels::scale_and_offset(row, -1, 1, row, count); });
  }
  for (const Matte& later : shape.overridden_by) combine(matte, *later, kernels::limit_to_rest);
  if (hard_) transform(matte, [](float* row, int count) { kernels::step(row, 0.5f, row, count); });
  return std::make_shared<Plane>(std::move(matte));
}

Selected Selection::item(Shape shape) const {
  Selected selected{.coverage = nullptr, .style = shape.style, .fade = shape.fade};
  if (shape.is_plain() && !hard_) {
    selected.pass = scene_.ids[shape.ids.begin()->first].get();
    selected.ids = shape.ids.begin()->second;
  }
  selected.coverage = [this, kept = std::move(shape)] { return coverage(kept); };
  return selected;
}

std::vector<Selected> Selection::restyled(std::vector<Selected> items) const {
  for (const auto& [shape, entry] : restyles_) {
    Selected area = item(shape);
    area.coverage = [matte = area.coverage()] { return matte; };
    std::vector<Selected> outside, inside;
    for (const Selected& whole : items) {
      auto [out, in] = divide(whole, area);
      if (out) outside.push_back(std::move(*out));
      if (!in) continue;
      entry->restyle(in->style);
      in->restyles.push_back(entry->restyle);
      if (entry->has_own_fade) in->fade = &entry->fade;
      inside.push_back(std::move(*in));
    }
    items = std::move(outside);
    std::ranges::move(inside, std::back_inserter(items));
  }
  return items;
}

std::vector<Selected> Selection::groups() const {
  std::vector<Selected> items;
  for (const Shape& shape : shapes_) items.push_back(item(shape));
  return restyled(std::move(items));
}

void Selection::split_into_objects(const Shape& shape, bool with_background, std::vector<Selected>& items) const {
  if (shape.mask) items.push_back(item({{}, shape.holes, shape.mask, false, false, shape.overridden_by, shape.style}));
  Picked members = shape.ids;
  if (shape.everything) {  // It is made of the objects in the pass that the exclusions name.
    const auto& [pass, excluded] = *shape.holes.begin();
    for (const auto& [id, object] : scene_.ids[pass]->objects()) {
      if (id != 0 && !excluded.contains(id)) members[pass].insert(id);
    }
  }
  if (shape.everything && with_background) {
    Shape rest = shape;
    rest.take_away(members);
    items.push_back(item(rest));
  }
  for (const auto& [pass, ids] : members) {
    Picked other_holes = shape.holes;
    other_holes.erase(pass);
    for (const Id id : ids) {
      if (scene_.ids[pass]->objects().contains(id))
        items.push_back(item({{{pass, {id}}}, other_holes, nullptr, false, false, shape.overridden_by, shape.style}));
    }
  }
}

std::vector<Selected> Selection::objects(bool with_background) const {
  std::vector<Selected> items;
  for (const Shape& shape : shapes_) {
    if (shape.invert || (shape.everything && shape.holes.empty())) {
      items.push_back(item(shape));
    } else {
      split_into_objects(shape, with_background, items);
    }
  }
  return restyled(std::move(items));
}

Matte Selection::all() const {
  if (!all_) all_ = coverage_of_all([](const Shape&) { return true; });
  return all_;
}

Matte Selection::fade(const Fade& elsewhere) const {
  if (std::ranges::any_of(restyles_, [](const auto& restyle) { return restyle.second->has_own_fade; })) {
    std::vector<FadingGroup> parts;
    for (const Selected& part : groups()) parts.push_back({part.coverage(), *part.fade});
    return std::make_shared<Plane>(fade_plane(scene_, elsewhere, parts));
  }
  if (!elsewhere.given() && std::ranges::none_of(shapes_, [](const Shape& shape) { return shape.fade->given(); }))
    return nullptr;
  std::vector<FadingGroup> groups;
  for (const Shape& shape : shapes_) {
    const auto fades_alike = [&](const Shape& other) { return *other.fade == *shape.fade; };
    if (std::ranges::count(groups, *shape.fade, &FadingGroup::fade) == 0)
      groups.push_back({coverage_of_all(fades_alike), *shape.fade});
  }
  return std::make_shared<Plane>(fade_plane(scene_, elsewhere, groups));
}

Matte Selection::coverage_of_all(const std::function<bool(const Shape&)>& counts) const {
  Picked plain;
  std::vector<Matte> others;
  for (const Shape& shape : shapes_) {
    if (!counts(shape)) continue;
    if (shape.is_plain() && !hard_) {
      add(plain, shape.ids);
    } else {
      others.push_back(coverage(shape));
    }
  }
  std::vector<Matte> parts = mattes_of(plain);
  parts.insert(parts.end(), others.begin(), others.end());
  if (parts.size() == 1) return parts.front();
  Plane sum = merged(
      parts, [](const float* a, const float* b, float* out, int count) { kernels::add_scaled(a, b, 1, out, count); });
  transform(sum, [](float* row, int count) { kernels::saturate_row(row, row, count); });
  return std::make_shared<Plane>(std::move(sum));
}

Matte Selection::mask(const Source& source) const {
  Shape shape;
  shape.mask = scene_.masks.at(source);
  return coverage(shape);
}

std::vector<Matte> Selection::masks() const {
  std::vector<Matte> found;
  for (const Shape& shape : shapes_) {
    if (shape.mask) found.push_back(shape.mask);
  }
  return found;
}

}  // namespace limn
