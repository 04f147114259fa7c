#include "core/effects/ink/sheet.h"

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn::ink {
namespace {

using kernels::LineKind;

kernels::Mapping mapping_between(const Box& from, const Box& to) {
  const double across = 1.0 * to.width() / from.width(), down = 1.0 * to.height() / from.height();
  return {{across, to.x0 - from.x0 * across}, {down, to.y0 - from.y0 * down}};
}

kernels::LineCamera line_camera(const Camera& camera, const Box& display, double pixel_aspect) {
  const double width = display.width();
  return {camera.focal.value_or(0) * width, camera.ortho_width.value_or(0) / width,
          kernels::Point{(display.x0 + display.x1 - 1) / 2.0 + camera.axis[0] * width,
                         (display.y0 + display.y1 - 1) / 2.0 - camera.axis[1] * width * pixel_aspect},
          pixel_aspect};
}

std::set<Id> every_object(const IdPass& pass) {
  std::set<Id> ids;
  for (const auto& [id, object] : pass.objects()) {
    if (id != 0) ids.insert(ids.end(), id);
  }
  return ids;
}

Matte foreground(const Plane& depth) {
  Plane matte(depth.box());
  const int width = depth.box().width();
  kernels::for_each_row(depth.box(), [&](int y) {
    kernels::step(depth.row(y), kernels::background_depth, matte.row(y), width);
    kernels::scale_and_offset(matte.row(y), -1, 1, matte.row(y), width);
  });
  return shared(std::move(matte));
}

}  // namespace

Sheet::Sheet(const Stage& stage)
    : stage_(stage),
      passes_(stage.scene.fine ? *stage.scene.fine : stage.scene),
      to_frame_(mapping_between(passes_.display, stage.scene.display)) {}

const IdPass& Sheet::at_size(const IdPass& pass) const {
  const auto& all = stage_.scene.ids;
  return *passes_.ids.at(std::ranges::find(all, &pass, &Scene::Shared<IdPass>::get) - all.begin());
}

Matte Sheet::at_size(Matte matte) const {
  if (!stage_.scene.fine) return matte;
  for (const auto& [source, mask] : stage_.scene.masks) {
    if (mask == matte) return passes_.masks.at(source);
  }
  const Box region = intersect(to_frame_.inverse().beneath(matte->box().grown(1)), passes_.canvas);
  return shared(resample(stage_.view(*matte), kernels::Filter::bilinear, to_frame_, region));
}

Stratum Sheet::silhouette() const {
  if (const std::optional<Selected> objects = as_objects(stage_.selection.groups()))
    return as_stratum(passes_, at_size(*objects->pass), objects->ids);
  if (stage_.selection.is_chosen()) return as_stratum(passes_, at_size(stage_.selection.all()));
  if (const IdPass* ids = passes_.objects(stage_.cryptomatte)) return as_stratum(passes_, *ids, every_object(*ids));
  return as_stratum(passes_, passes_.depth ? foreground(passes_.depth->z) : shared(Plane()));
}

kernels::Vectors Sheet::displayed_albedo() const {
  kernels::Rgba colors;
  for (int c = 0; c < 4; ++c)
    colors[c] = resample(stage_.view((*stage_.scene.albedo)[c]), kernels::Filter::bilinear, to_frame_, passes_.canvas);
  convert_planes(stage_.below.encoding.space, ColorSpace::srgb(), colors, passes_.canvas, false);
  kernels::for_each_row(passes_.canvas, [&](int y) {
    for (Plane& color : colors) kernels::saturate_row(color.row(y), color.row(y), passes_.canvas.width());
  });
  return {std::move(colors[0]), std::move(colors[1]), std::move(colors[2])};
}

std::shared_ptr<const std::vector<kernels::Stroke>> Sheet::find_strokes(const kernels::LineSettings& settings,
                                                                        const std::vector<Detail>& details) const {
  const Matte outer =
      settings.kinds.has(LineKind::silhouette) && stage_.selection.is_chosen() ? stage_.selection.all() : nullptr;
  const std::tuple key(settings, details, outer, stage_.selection.masks(), stage_.scene.camera, passes_.depth,
                       passes_.normals, passes_.materials, passes_.ids, passes_.objects(stage_.cryptomatte),
                       stage_.scene.albedo);
  return stage_.recall(key, [&] { return shared(trace(settings, details)); });
}

std::vector<kernels::Stroke> Sheet::trace(const kernels::LineSettings& settings, std::vector<Detail> details) const {
  for (Detail& detail : details)
    detail = {detail.size / to_frame_.y.scale, detail.matte ? at_size(detail.matte) : nullptr};
  const double aspect = stage_.scene.pixel_aspect * to_frame_.x.scale / to_frame_.y.scale;
  kernels::LinePasses inputs{.depth = passes_.depth.get(),
                             .normals = passes_.normals ? &passes_.normals->xyz : nullptr,
                             .reading = read_objects(passes_, passes_.objects(stage_.cryptomatte)),
                             .details = std::move(details),
                             .camera = line_camera(stage_.scene.camera, passes_.display, aspect),
                             .frame = passes_.canvas,
                             .frame_height = passes_.display.height()};
  inputs.objects = inputs.reading.strata;
  for (const Matte& mask : stage_.selection.masks()) inputs.masks.push_back(as_stratum(passes_, at_size(mask)));
  if (passes_.materials) inputs.materials = read_objects(passes_, passes_.materials.get()).strata;
  if (settings.kinds.has(LineKind::silhouette)) inputs.silhouette = {silhouette()};
  std::optional<kernels::Vectors> albedo;
  if (stage_.scene.albedo && settings.kinds.has(LineKind::albedo)) inputs.albedo = &albedo.emplace(displayed_albedo());

  std::vector<kernels::Stroke> strokes = kernels::find_strokes(inputs, settings);
  if (!stage_.scene.fine) return strokes;
  for (kernels::Stroke& stroke : strokes) {
    for (kernels::StrokePoint& point : stroke.points) {
      point.at = {to_frame_.x(point.at.x + 0.5) - 0.5, to_frame_.y(point.at.y + 0.5) - 0.5};
      point.softness *= static_cast<float>(to_frame_.y.scale);
      point.max_width *= static_cast<float>(to_frame_.y.scale);
      point.half_thickness *= static_cast<float>(to_frame_.y.scale);
    }
  }
  return strokes;
}

}  // namespace limn::ink
