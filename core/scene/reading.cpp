#include "core/scene/reading.h"

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

using kernels::Coverage;

Scene::Shared<IdPass> shared_pass(const Scene& scene, const IdPass* pass) {
  const auto found = std::ranges::find(scene.ids, pass, &Scene::Shared<IdPass>::get);
  return found != scene.ids.end() ? *found : pass != nullptr ? scene.materials : nullptr;
}

/// The most that the planes have, over the first one's box.
Plane largest(Plane plane, const kernels::View& other) {
  const Box both = intersect(plane.box(), other.box);
  kernels::for_each_row(both, [&](int y) {
    kernels::maximum(plane.at(both.x0, y), other.at(both.x0, y), plane.at(both.x0, y), both.width());
  });
  return plane;
}

}  // namespace

std::optional<Selected> as_objects(const std::vector<Selected>& groups) {
  if (groups.empty()) return std::nullopt;
  Selected all{{}, {}, groups.front().pass};
  for (const Selected& group : groups) {
    if (group.pass == nullptr || group.pass != all.pass) return std::nullopt;
    all.ids.insert(group.ids.begin(), group.ids.end());
  }
  return all;
}

bool is_sharp_opaque_index(const Scene& scene, const IdPass* pass) {
  return pass != nullptr && !pass->is_anti_aliased() && !scene.alpha && (!scene.depth || scene.depth->speckled.empty());
}

Box with_contour_margin(const Box& bounds, const Scene& scene) { return intersect(bounds.grown(4), scene.canvas); }

Reading read_objects(const Scene& scene, const IdPass* pass) {
  return scene.memo->recall(std::tuple(shared_pass(scene, pass), scene.depth, scene.alpha, scene.canvas), [&] {
    return read_frame(pass != nullptr ? pass->coverage(scene.canvas) : Coverage(), scene.depth.get(),
                      scene.alpha.get());
  });
}

Reading read_visibility_and_softness(const Scene& scene, const IdPass* pass) {
  return is_sharp_opaque_index(scene, pass) ? Reading() : read_objects(scene, pass);
}

std::vector<Stratum> read_relabelled(const Scene& scene, const IdPass& pass, const Box& bounds,
                                     const Coverage::Labels& label_of) {
  const Box region = with_contour_margin(bounds, scene);
  if (region.empty()) return {};
  if (is_sharp_opaque_index(scene, &pass)) return {{std::make_shared<Coverage>(pass.coverage(region, label_of))}};
  std::vector<Stratum> strata = read_objects(scene, &pass).strata;
  for (Stratum& stratum : strata)
    stratum.shapes = std::make_shared<Coverage>(stratum.shapes->relabelled(region, label_of));
  return strata;
}

Reading read_matte(const Scene& scene, const Matte& matte) {
  return scene.memo->recall(std::tuple(matte, scene.depth, scene.canvas), [&] {
    return read_frame(Coverage(matte->view(scene.canvas), with_contour_margin(matte->box(), scene)), scene.depth.get(),
                      nullptr);
  });
}

Plane reading_view(const Scene& scene, std::string_view name) {
  constexpr float white_sigma = 4;
  const Reading reading = read_visibility_and_softness(scene, scene.objects(""));
  Plane view(scene.canvas);
  kernels::for_each_row(view.box(), [&](int y) {
    for (int x = view.box().x0; x < view.box().x1; ++x) {
      const kernels::Point at = kernels::centre_of({x, y});
      *view.at(x, y) = name == reading_view_names[0] ? visibility_at(*reading.visibility, at)
                                                     : std::min(reading.softness->at(at) / white_sigma, 1.0f);
    }
  });
  return view;
}

Stratum as_stratum(const Scene& scene, const IdPass& pass, const std::set<Id>& ids) {
  if (ids.contains(0)) return as_stratum(scene, pass.matte(ids));
  const Box box = with_contour_margin(pass.bounds(ids), scene);
  const Reading reading = read_objects(scene, &pass);
  Stratum shape{nullptr, reading.visibility, reading.softness};
  Plane matte(box, 0.0f);
  for (int i = 0, used = 0; i < std::ssize(reading.strata); ++i) {
    if (std::ranges::none_of(ids, [&](Id id) { return reading.stratum_for(id) == i; })) continue;
    const Stratum& stratum = reading.strata[i];
    matte = largest(std::move(matte), stratum.shapes->matte(box, [&](Id id) { return ids.contains(id); }).view());
    shape.depth = used == 0 ? stratum.depth : nullptr;
    shape.visibility = used++ == 0 ? stratum.visibility : reading.visibility;
  }
  shape.shapes = std::make_shared<Coverage>(matte.view(), box);
  return shape;
}

Stratum as_stratum(const Scene& scene, const Matte& matte) {
  const Reading reading = read_matte(scene, matte);
  return reading.strata.empty() ? Stratum{std::make_shared<Coverage>()} : reading.strata.front();
}

Shape plane_shape(const Scene& scene, const Selection& selection, const Matte& coverage, double detail) {
  Selected item = (coverage == selection.all() ? as_objects(selection.groups()) : std::nullopt).value_or(Selected());
  item.coverage = [&] { return coverage; };
  return plane_shape(scene, item, detail);
}

Shape plane_shape(const Scene& scene, const Selected& item, double detail) {
  const Matte coverage = item.coverage();
  const Reading reading =
      item.pass != nullptr ? read_visibility_and_softness(scene, item.pass) : read_matte(scene, coverage);
  if (coverage->empty() || (reading.is_opaque() && detail == 0)) return {coverage, reading.softness, scene.depth};
  const auto matte_of = [](const Coverage& shape) { return shape.matte(shape.box(), [](Id) { return true; }); };
  const Stratum stratum = item.pass != nullptr ? as_stratum(scene, *item.pass, item.ids) : reading.strata.front();
  Plane matte = largest(matte_of(*stratum.shapes), coverage->view());  // A shadow catcher has coverage, and no shape.
  if (detail > 0) matte = matte_of(merge_detail(Coverage(matte.view(), matte.box()), {detail, nullptr}));
  return {std::make_shared<Plane>(std::move(matte)), reading.softness, stratum.depth ? stratum.depth : scene.depth};
}

std::vector<Detail> details_of(const Selection& selection, const std::function<double(const std::any&)>& size_of) {
  std::map<double, std::vector<Selected>> by_size;
  for (Selected& group : selection.groups()) by_size[size_of(group.style)].push_back(std::move(group));
  std::vector<Detail> details;
  for (const auto& [size, groups] : by_size) {
    if (size == 0) continue;
    const std::optional<Selected> objects = as_objects(groups);
    if (objects || by_size.size() == 1) {
      details.push_back({size, objects ? objects->pass->matte(objects->ids) : selection.all()});
    } else {
      for (const Selected& group : groups) details.push_back({size, group.coverage()});
    }
  }
  return details;
}

}  // namespace limn
