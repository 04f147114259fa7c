#include "core/load/loader.h"

#include "core/load/alpha_pass.h"
#include "core/load/motion_pass.h"
#include "core/load/region.h"

namespace limn {
namespace {

std::size_t place_of(const std::shared_ptr<const IdPass>& pass, Scene& scene) {
  const auto place = static_cast<std::size_t>(std::find(scene.ids.begin(), scene.ids.end(), pass) - scene.ids.begin());
  if (place == scene.ids.size()) scene.ids.push_back(pass);
  return place;
}

}  // namespace

Loader::Loader(const FrameSource& source, Warnings& warnings)
    : color_(source.color),
      files_(source.input, source.resolve, source.passes, warnings),
      pictures_(files_, source.color) {}

Loader::Loader(const Loader& frame, const Located& pass)
    : color_(frame.color_), files_(frame.files_, pass), pictures_(files_, color_) {}

bool Loader::want(Pass pass, const Needs& needs) {
  switch (pass) {
    case Pass::objects: return objects_.want_best(needs.cryptomatte);
    case Pass::materials: return objects_.want_materials();
    case Pass::depth: return surfaces_.want_depth();
    case Pass::normals: return surfaces_.want_normals();
    case Pass::albedo: return pictures_.want_albedo();
    case Pass::diffuse: return pictures_.want_diffuse();
    case Pass::position: return pictures_.want_position();
    case Pass::alpha:
      if (!alpha_) alpha_ = queue_alpha(files_);
      return true;
    case Pass::motion:
      if (!motion_) motion_ = queue_motion(files_);
      return motion_ != nullptr;
  }
  return false;
}

std::set<Pass> Loader::passes_for(const Needs& needs) {
  std::set<Pass> passes = needs.passes;
  for (const auto& [better, stand_in] : needs.stand_ins) {
    if (!want(better, needs)) passes.insert(stand_in);
  }
  return passes;
}

void Loader::check_demands(const Needs& needs, const std::set<Pass>& present) {
  for (const bool fatal : {true, false}) {  // A frame that fails needs no warnings.
    for (const Needs::Demand& demand : needs.demands) {
      const auto is_present = [&](Pass pass) { return present.contains(pass); };
      if (demand.fatal != fatal || std::any_of(demand.any_of.begin(), demand.any_of.end(), is_present)) continue;
      if (fatal) throw file_error("{}: {}", files_.input().name, demand.complaint);
      files_.warnings().warn(demand.complaint);
    }
  }
}

/// A texture owes nothing to the frame, so it is read as a frame of its own.
void Loader::read_texture(const Source& source) {
  if (textures_.contains(source)) return;
  PassOptions passes;
  passes.beauty = {"", source.layer, source.flag};
  ColorOptions color;
  color.ocio_config = color_.ocio_config;
  Loader file({files_.file_of(source).path, {}, passes, color}, files_.warnings());
  file.want_beauty(AlphaKind::as_stored);
  file.load({});
  textures_[source] = std::make_shared<Picture>(std::move(file.beauty()));
}

void Loader::plan(std::span<const Needs> needs) {
  for (const Needs& step : needs) {
    for (const Selector& selector : step.selectors) objects_.want(selector, step.cryptomatte);
    for (const Source& source : step.masks) pictures_.want_mask(source);
    for (const Source& source : step.plates) pictures_.want_plate(source, step.exact);
    for (const Source& source : step.data) pictures_.want_data(source);
    std::set<Pass> present = passes_for(step);
    std::erase_if(present, [&](Pass pass) { return !want(pass, step); });
    check_demands(step, present);
    if (!step.scene_units_for.empty()) surfaces_.check_scene_units(step.scene_units_for);
    for (const Source& source : step.depths) surfaces_.want_depth(source);
    surfaces_.want_camera(step);
  }
}

bool Loader::leaves_out_objects(const Needs& needs) {
  if (!needs.clean_objects || !objects_.best_is_filtered(needs.cryptomatte)) return false;
  const auto will_do = [&](Pass pass) { return pass != Pass::objects && want(pass, needs); };
  for (const Needs::Demand& demand : needs.demands) {
    if (std::ranges::count(demand.any_of, Pass::objects) > 0 && std::ranges::none_of(demand.any_of, will_do))
      return false;
  }
  files_.warnings().warn(
      "filtered ids left out",
      fmt::format(
          "{}: the filtered ID pass is left out of the default sources; --sources objects draws it all the same",
          files_.input().name));
  return true;
}

void Loader::add_objects(const Needs& needs, Scene& scene) {
  for (const Selector& selector : needs.selectors) {
    Members members = objects_.pick(selector, needs.cryptomatte);
    scene.picks[{needs.cryptomatte, selector.text}] = {{place_of(members.pass, scene), std::move(members.ids)}};
  }
  if (needs.passes.contains(Pass::materials)) scene.materials = objects_.materials();
  if (!needs.passes.contains(Pass::objects) || leaves_out_objects(needs)) return;
  if (const auto best = objects_.best(needs.cryptomatte)) scene.best_ids[needs.cryptomatte] = place_of(best, scene);
  if (needs.names) scene.names.merge(objects_.names(needs.cryptomatte));
}

std::optional<Located> Loader::finest_pass(const Scene& scene) const {
  std::vector<Located> passes;
  if (scene.depth) passes.push_back(surfaces_.depth_pass()->located());
  if (scene.normals) passes.push_back(*surfaces_.normal_pass());
  if (scene.materials) passes.push_back(objects_.located(*scene.materials));
  for (const auto& ids : scene.ids) passes.push_back(objects_.located(*ids));
  if (passes.empty()) return std::nullopt;
  return std::ranges::max(passes, {}, [](const Located& pass) { return pass.layout().display.area(); }).at_own_size();
}

std::shared_ptr<const Scene> Loader::load_fine(const Needs& needs, const Scene& scene) {
  const std::optional<Located> finest = finest_pass(scene);
  if (!finest || !files_.is_other_size(*finest)) return nullptr;
  const Box& display = finest->layout().display;
  if (display.area() < scene.display.area() && !needs.masks.empty()) return nullptr;  // It would coarsen the masks.
  auto loader = std::ranges::find_if(fine_, [&](const auto& known) {
    return known->files_.canvas() == files_.canvas_of(*finest) && known->files_.display() == display;
  });
  if (loader == fine_.end()) loader = fine_.insert(loader, std::make_unique<Loader>(*this, *finest));
  Needs passes;
  passes.passes = needs.passes;
  passes.passes.erase(Pass::albedo);
  passes.passes.erase(Pass::motion);
  passes.passes.erase(Pass::diffuse);
  passes.passes.erase(Pass::position);
  passes.passes.erase(Pass::alpha);
  passes.cryptomatte = needs.cryptomatte;
  passes.selectors = needs.selectors;
  passes.names = needs.names;
  if (leaves_out_objects(needs)) passes.passes.erase(Pass::objects);
  passes.masks = needs.masks;
  const auto fine = std::make_shared<Scene>((*loader)->load_passes(passes));
  fine->camera = scene.camera;
  if (!scene.region.empty()) fine->region = intersect(files_.mapping(*finest).beneath(scene.region), fine->canvas);
  return fine;
}

Scene Loader::load_passes(Needs needs) {
  needs.passes = passes_for(needs);
  // Some damage shows only in the pixels, so a second plan may fall back on another pass, or fail.
  for (int round = 0; round < 2; ++round) {
    plan({&needs, 1});
    files_.read_queued();
  }
  Scene scene{files_.input().name, files_.display(), files_.canvas(), files_.pixel_aspect()};
  scene.memo = memo_;
  pictures_.fill(scene);
  for (const Source& source : needs.textures) read_texture(source);
  scene.textures = textures_;
  if (!needs.passes.contains(Pass::albedo)) scene.albedo = nullptr;
  if (!needs.passes.contains(Pass::diffuse)) scene.diffuse = nullptr;
  if (!needs.passes.contains(Pass::position)) scene.position = nullptr;
  if (needs.passes.contains(Pass::motion)) scene.motion = motion_;
  if (needs.passes.contains(Pass::alpha) && !alpha_->empty()) scene.alpha = alpha_;
  surfaces_.fill(scene, needs);
  add_objects(needs, scene);
  return scene;
}

Box Loader::find_region() {
  const Picture& beauty = pictures_.beauty();
  if (beauty.color[3].empty()) return {};
  if (files_.options().region) return stated_region(beauty);
  return evident_region(beauty, [&] {
    Needs evidence;
    evidence.passes = {Pass::objects, Pass::depth};
    try {
      return load_passes(evidence);
    } catch (const Error&) {
      return Scene();  // Passes that no effect asked for must not fail the frame.
    }
  });
}

Scene Loader::load(const Needs& needs) {
  Scene scene = load_passes(needs);
  if (!region_) region_ = find_region();
  scene.region = *region_;
  if (needs.fine) scene.fine = load_fine(needs, scene);
  return scene;
}

}  // namespace limn
