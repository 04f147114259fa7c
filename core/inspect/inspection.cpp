#include "core/inspect/inspection.h"

#include <cmath>

#include "core/effects/all.h"
#include "core/inspect/depth_report.h"
#include "core/load/float_bytes.h"
#include "core/load/id_colors.h"
#include "core/recipe/unselected.h"
#include "kernels/surface/surface.h"

namespace limn {
namespace {

/// Six significant digits, which is what a float holds.
double tidy(double value) { return std::stod(fmt::format("{:.6g}", value)); }

Json window(const Box& box) { return {{"x", box.x0}, {"y", box.y0}, {"width", box.width()}, {"height", box.height()}}; }

/// Where the pass is, and the range of its finite values, the background's aside.
Json describe(const Located& pass, std::span<const Plane> planes, const Box& region) {
  Json channels = Json::array();
  for (const int c : pass.channels) channels.push_back(pass.layout().channels[c].name);
  Json description{{"part", pass.part},
                   {"channels", channels},
                   {"layer", pass.label},
                   {"file", pass.file->name},
                   {"type", type_name(pass.type())}};
  float low = HUGE_VALF, high = -HUGE_VALF;
  std::int64_t background = 0;
  for (const Plane& plane : planes) {
    for (int y = region.y0; y < region.y1; ++y) {
      for (const float value : std::span(plane.at(region.x0, y), region.width())) {
        background += value == kernels::background_depth ? 1 : 0;
        if (!(std::abs(value) < kernels::background_depth)) continue;
        low = std::min(low, value);
        high = std::max(high, value);
      }
    }
  }
  if (low <= high) description.update({{"min", tidy(low)}, {"max", tidy(high)}});
  if (background > 0) description["background_pixels"] = background;
  return description;
}

Json describe(const io::ColorTag& tag) {
  Json description{{"space", tag.space.description()}};
  if (!tag.space.name.empty()) description["id"] = tag.space.name;
  if (!tag.source.empty()) description["tag"] = tag.source;
  return description;
}

Json describe(const Camera& camera) {
  Json description{{"source", camera.source}};
  if (camera.focal) description["hfov"] = tidy(hfov_from_focal(*camera.focal));
  if (camera.ortho_width) description["ortho_width"] = tidy(*camera.ortho_width);
  if (camera.axis != std::array{0.0, 0.0})
    description["lens_shift"] = {tidy(0 - camera.axis[0]), tidy(0 - camera.axis[1])};
  for (int row = 0; camera.rotation && row < 3; ++row) {
    const auto entry = [&](int column) { return std::round((*camera.rotation)[3 * row + column] * 1e8) / 1e8 + 0.0; };
    description["rotation"].push_back({entry(0), entry(1), entry(2)});
  }
  return description;
}

/// Sources for --mask: channels and layers that are named as mattes are.
Json find_masks(const PassFile& file) {
  Json masks = Json::array();
  for (const FileLayer& layer : file.catalog.layers()) {
    for (std::size_t c = 0; file.catalog.in_scope(layer) && c < layer.channels.size(); ++c) {
      if (layer.components[c] != "mask" && layer.components[c] != "matte") continue;
      const std::string& name = file.header().parts[layer.part].channels[layer.channels[c]].name;
      masks.push_back({{"part", layer.part}, {"channels", {name}}, {"layer", name}});
    }
  }
  return masks;
}

}  // namespace

Inspection::Inspection(const std::filesystem::path& input, FrameFiles::Resolver resolve, PassOptions options,
                       bool wants_sheet, Warnings& warnings)
    : passes_(std::move(options)),
      warnings_([this, &warnings](const std::string& message) {
        if (!trying_effects_) warnings.warn(message);
      }),
      loader_({input, std::move(resolve), passes_, color_}, warnings_) {
  FrameFiles& files = loader_.files();
  if (files.beauty()) loader_.want_beauty(AlphaKind::premultiplied);
  guess_packing();
  Needs surfaces;
  surfaces.passes = {Pass::depth, Pass::normals};
  if (wants_sheet) surfaces.passes.insert({Pass::objects, Pass::alpha});
  surfaces.lens = surfaces.view_rotation = true;
  loader_.plan({&surfaces, 1});
  index_ = loader_.objects().want_index();
  if (wants_sheet) loader_.objects().want_materials();
  for (Cryptomatte* cryptomatte : loader_.objects().cryptomattes("")) cryptomatte->want_if_usable(files);
  for (const PassKind kind : {PassKind::albedo, PassKind::position}) {
    const std::optional<Located> pass = files.find(kind, std::nullopt);
    if (!pass) continue;
    std::vector<Plane>& planes = others_.try_emplace(kind, *pass, std::vector<Plane>(3)).first->second.second;
    for (Plane& plane : planes) plane = files.plane_for(*pass, 0);
    files.queue(*pass, [&planes](const PassRow& row) {
      for (int c = 0; c < 3; ++c) std::copy_n(row.channels[c], row.count, planes[c].at(row.x, row.y));
    });
  }
  scene_ = loader_.load(surfaces);
  for (const Cryptomatte* cryptomatte : loader_.objects().cryptomattes("")) {
    if (const auto problem = cryptomatte->damage())
      warnings.warn(cryptomatte->layers().front().file->name + ": " + *problem);
  }
}

/// A depth pass that holds floats would be refused without its flag, so it is read as if that were given.
void Inspection::guess_packing() {
  if (passes_.depth_packing || passes_.depth_normal) return;
  FrameFiles& files = loader_.files();
  if (const std::optional<Located> depth = files.find(PassKind::depth, passes_.depth)) {
    passes_.depth_packing = guessed_packing_ = guess_float_packing(*depth, files);
  } else if (files.beauty()) {
    guessed_packing_ = guess_float_packing(*files.beauty(), files);
  }
}

Json Inspection::describe_passes() {
  const FrameFiles& files = loader_.files();
  const Surfaces& surfaces = loader_.surfaces();
  Json passes = Json::object();
  const auto add = [&](PassKind kind, const Located& pass, std::span<const Plane> planes) -> Json& {
    return passes[std::string(name_of(kind))] = describe(pass, planes, files.window({pass, pass.file}));
  };
  if (files.beauty())
    add(PassKind::beauty, *files.beauty(), std::span(loader_.beauty().color).first(3))["color"] =
        describe(loader_.beauty_tag());
  if (const DepthPass* depth = surfaces.depth_pass()) {
    add(PassKind::depth, depth->located(), {&scene_.depth->z, 1})
        .update(describe_depth(*depth, scene_.camera, files.options()));
  }
  if (guessed_packing_) {
    const bool is_depth = surfaces.depth_pass() != nullptr;
    passes[is_depth ? "depth" : "beauty"]["suggestions"].push_back(
        {{"flags", (is_depth ? "" : "--depth FILE ") + float_packing_flag(*guessed_packing_)},
         {"reason", is_depth ? "its four bytes look like a float, and this report reads them so"
                             : "its four bytes look like a float, as simulators store depth"}});
  }
  if (scene_.normals)
    add(PassKind::normal, *surfaces.normal_pass(), scene_.normals->xyz)["space"] =
        scene_.normals->in_view_space ? "view" : "world";
  if (index_ != nullptr) {
    const auto& indices = index_->indices()->objects();
    Json& id = add(PassKind::id, index_->located(), {});
    if (!index_->is_colored() && !indices.empty())
      id.update({{"min", indices.begin()->first}, {"max", indices.rbegin()->first}});
  }
  for (const auto& [kind, pass] : others_) add(kind, pass.first, pass.second);
  return passes;
}

Json Inspection::describe_cryptomattes() {
  Json all = Json::array();
  for (Cryptomatte* cryptomatte : loader_.objects().cryptomattes("")) {
    std::size_t channels = 0;
    for (const Located& layer : cryptomatte->layers()) channels += layer.channels.size();
    Json description{{"name", cryptomatte->name()},
                     {"file", cryptomatte->layers().front().file->name},
                     {"ranks", channels / 2},
                     {"manifest_names", cryptomatte->manifest(warnings_).size()},
                     {"usable", !cryptomatte->damage()}};
    if (const auto problem = cryptomatte->damage()) description["reason"] = *problem;
    all.push_back(description);
  }
  return all;
}

std::vector<Inspection::Thing> Inspection::things() {
  std::vector<Thing> all;
  for (Cryptomatte* cryptomatte : loader_.objects().cryptomattes("")) {
    const IdPass* pass = cryptomatte->pass().get();
    if (pass == nullptr) continue;
    std::map<Id, IdPass::Object> unnamed = pass->objects();
    const auto add = [&](const char* key, const std::string& label, Id id) {
      const double pixels = pass->objects().contains(id) ? pass->objects().at(id).pixels : 0;
      all.push_back({{{key, label}, {"cryptomatte", cryptomatte->name()}, {"pixels", std::round(pixels * 100) / 100}},
                     label,
                     pass,
                     id});
    };
    for (const auto& [name, id] : cryptomatte->manifest(warnings_)) {
      add("name", name, id);
      unnamed.erase(id);
    }
    for (const auto& [id, object] : unnamed)
      id == cryptomatte_id("") ? add("name", "", id) : add("hash", fmt::format("{:08x}", id), id);
  }
  if (index_ == nullptr) return all;
  const std::map<Id, Id>& palette = index_->palette();
  const bool by_color = index_->is_colored() && (palette.empty() || loader_.files().options().id_tolerance > 0);
  const IdPass* pass = (by_color ? index_->colors() : index_->indices()).get();
  const auto hex = [](Id color) { return fmt::format("#{:06x}", color & ~opaque_black); };
  for (const auto& [id, object] : pass->objects()) {
    Json description = by_color ? Json{{"color", hex(id)}} : Json{{"index", id}};
    if (!by_color && palette.contains(id)) description["color"] = hex(palette.at(id));
    description["pixels"] = std::llround(object.pixels);
    all.push_back({description, by_color ? hex(id) : fmt::format("index {}", id), pass, id});
  }
  return all;
}

/// Running each effect is the one answer that cannot drift from what it really needs.
Json Inspection::try_effects() {
  trying_effects_ = true;
  Json effects = Json::object();
  for (const EffectType& type : effect_types()) {
    if (depends_on_file(type)) continue;
    try {
      if (!loader_.files().beauty()) throw file_error("it needs a beauty pass; name one with --beauty");
      StepRequest request{&type};
      if (Step(type).needs_selection()) {
        if (!loader_.objects().want_best("")) {
          std::string others;
          for (const std::string& key : keys_instead_of_selection(type)) others += fmt::format("--{}, ", key);
          throw file_error("{}there is no usable ID pass{}; give {}--mask or --id",
                           others.empty() ? "it needs a selection, and " : "", others.empty() ? "" : " to select from",
                           others);
        }
        request.settings.push_back({"select", {"*"}, "", {}});
      }
      Step step(type);
      if (find_param(step.params(), "merge") != nullptr)
        request.settings.push_back({"merge", {"true"}, "", {}});                           // One shape is quick.
      if (type.name == "over") request.settings.push_back({"behind", {"0,0,0"}, "", {}});  // Any background will do.
      step = Step(request);
      step.apply(loader_.load(step.needs()), loader_.beauty());
      effects[type.name] = {{"can_run", true}};
    } catch (const Error& error) {
      std::string_view reason = error.what();
      if (const std::string file = loader_.files().input().name + ": "; reason.starts_with(file))
        reason.remove_prefix(file.size());
      effects[type.name] = {{"can_run", false}, {"reason", reason}};
    }
  }
  return effects;
}

Json Inspection::report() {
  const FrameFiles& files = loader_.files();
  const Catalog& catalog = files.input().catalog;
  Json report{{"file", files.input().name},
              {"width", files.display().width()},
              {"height", files.display().height()},
              {"display_window", window(files.display())},
              {"data_window", window(files.reference().layout().data)},
              {"view_layers", catalog.view_layers()},
              {"views", catalog.views()},
              {"layers", catalog.labels()},
              {"passes", describe_passes()},
              {"cryptomattes", describe_cryptomattes()},
              {"masks", find_masks(files.input())},
              {"objects", Json::array()}};
  if (!catalog.view_layer().empty()) report["view_layer"] = catalog.view_layer();
  if (!catalog.view().empty()) report["view"] = catalog.view();
  for (const Thing& thing : things()) report["objects"].push_back(thing.description);
  const Camera& camera = scene_.camera;
  if (camera.focal || camera.ortho_width || camera.rotation) report["camera"] = describe(camera);
  if (!camera.why_unknown.empty()) report["camera_note"] = camera.why_unknown;
  report["effects"] = try_effects();
  return report;
}

}  // namespace limn
