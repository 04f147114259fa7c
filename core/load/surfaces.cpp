#include "core/load/surfaces.h"

#include <cmath>

#include "core/load/camera_metadata.h"
#include "core/load/projection_hints.h"

namespace limn {
namespace {

bool has_lens(const Camera& camera) { return camera.focal || camera.ortho_width; }

}  // namespace

void Surfaces::want_packed() {
  if (depth_pass_) return;
  const Located pass = files_.locate(*files_.options().depth_normal, std::nullopt).at_own_size();
  if (pass.channels.size() != 4)
    throw file_error("{}: --depth-normal needs R, G, B and A; its alpha holds part of the depth", pass.file->name);
  normals_place_ = pass;
  depth_pass_ = std::make_unique<DepthPass>(files_, pass, stated_camera(), Precision{16});
  packed_ = std::make_shared<PackedSurface>(PackedSurface{files_.plane_for(pass, 0.5f), files_.plane_for(pass, 0.5f),
                                                          files_.plane_for(pass, 1 + 1.0f / 255)});
  const auto normals = std::make_shared<Normals>();
  normals->in_view_space = true;
  for (Plane& component : normals->xyz) component = files_.plane_for(pass, 0);
  normals_ = normals;
  const auto take = [this, &xyz = normals->xyz](const PassRow& row) {
    const auto at = [&](Plane& plane) { return plane.at(row.x, row.y); };
    std::copy_n(row.channels[0], row.count, at(packed_->u));
    std::copy_n(row.channels[1], row.count, at(packed_->v));
    float* depth = at(packed_->depth);
    for (int i = 0; i < row.count; ++i) depth[i] = row.channels[2][i] + row.channels[3][i] / 255;
    kernels::unpack_normals(row.channels[0], row.channels[1], {at(xyz[0]), at(xyz[1]), at(xyz[2])}, row.count);
  };
  files_.queue(pass, take, [this, pass, normals] {
    depth_pass_->finish(packed_->depth.copy());
    if (!files_.is_other_size(pass)) return;
    resize_normals(normals->xyz, files_, pass);
    for (Plane* plane : {&packed_->u, &packed_->v, &packed_->depth})
      *plane = resample(plane->view(), kernels::Filter::nearest, files_.mapping(pass), files_.canvas());
  });
}

bool Surfaces::want_depth() {
  if (files_.options().depth_normal) want_packed();
  if (depth_pass_) return true;
  const std::optional<Located> pass = files_.find(PassKind::depth, files_.options().depth);
  if (!pass) return false;
  depth_pass_ = std::make_unique<DepthPass>(files_, *pass, stated_camera());
  return true;
}

void Surfaces::check_scene_units(std::string_view user) const {
  if (!depth_pass_ || depth_pass_->in_scene_units()) return;
  const std::string& file = depth_pass_->located().file->name;
  if (packed_) throw file_error("{}: {} needs depth in scene units; give the far clip distance with --far", file, user);
  files_.warnings().warn(
      fmt::format("units of {}", user),
      fmt::format("{}: its depth runs from 0 to 1, so {} is not in scene units; give --depth-range", file, user));
}

void Surfaces::want_depth(const Source& source) {
  if (other_depths_.contains(source)) return;
  other_depths_.emplace(source,
                        std::make_unique<DepthPass>(files_, files_.locate(source, PassKind::depth), stated_camera()));
}

bool Surfaces::want_normals() {
  if (files_.options().depth_normal) want_packed();
  if (normals_) return true;
  normals_place_ = files_.find(PassKind::normal, files_.options().normal);
  if (!normals_place_) return false;
  normal_pass_ = std::make_unique<NormalPass>(files_, *normals_place_, stated_camera());
  normals_place_ = normal_pass_->located();
  normals_ = normal_pass_->normals();
  return true;
}

Camera Surfaces::metadata_camera() {
  Camera camera =
      camera_from_metadata(files_.input(), files_.reference().file == &files_.input() ? files_.reference().part : 0);
  const PassOptions& options = files_.options();
  for (const auto& [kind, source] :
       {std::pair{PassKind::beauty, &options.beauty},
        {PassKind::depth, &options.depth},
        {PassKind::normal, options.depth_normal ? &options.depth_normal : &options.normal}}) {
    if (has_lens(camera) || camera.rotation) break;
    const Source place = source->value_or(Source());
    try {
      PassFile& file = files_.file_of(place);
      const std::optional<Found> pass = place.layer.empty() ? file.catalog.find(kind) : file.catalog.named(place.layer);
      if (pass || *source) camera = camera_from_metadata(file, pass ? pass->part : 0);
    } catch (const Error&) {
      continue;  // It fails the frame only for an effect that uses the pass.
    }
  }
  return camera;
}

const Camera& Surfaces::stated_camera() {
  if (stated_) return *stated_;
  Camera camera = metadata_camera();
  const PassOptions& options = files_.options();
  const bool lens_given = options.hfov || options.ortho_width;
  const bool metadata_adds = (has_lens(camera) && !lens_given) || (camera.rotation && options.camera_rotation.empty());
  if (!metadata_adds) camera.source = "flags";
  if (lens_given) {
    camera.focal = options.hfov ? std::optional(focal_from_hfov(*options.hfov)) : std::nullopt;
    camera.ortho_width = options.ortho_width;
  }
  if (!options.lens_shift.empty()) camera.axis = {0 - options.lens_shift[0], 0 - options.lens_shift[1]};
  if (!options.camera_rotation.empty()) {
    camera.rotation = to_rotation(options.camera_rotation);
    camera.axes_in_doubt = false;
  }
  return stated_.emplace(camera);
}

void Surfaces::want_camera(const Needs& needs) {
  if (needs.lens && !has_lens(stated_camera()) && want_depth()) want_normals();
  if (needs.view_rotation && want_normals() && !in_view_space() && (!stated_camera().rotation || doubts_normal_space()))
    want_depth();
}

bool Surfaces::read_evidence() {
  const bool has_both = want_depth() && want_normals();
  files_.read_queued();
  return has_both;
}

CameraEvidence Surfaces::evidence() const {
  return {*depth_pass_->depth(),
          normals_->xyz,
          files_.display(),
          files_.pixel_aspect(),
          depth_pass_->precision().is_coarse(),
          depth_pass_->noise().coverage > 0,
          !files_.options().lens_shift.empty()};
}

/// Mantra's N, which comes with Pz, and RenderMan's Nn may be in the camera's space. The rotation in their metadata
/// would then turn them wrongly.
bool Surfaces::doubts_normal_space() const {
  const PassOptions& options = files_.options();
  if (!normals_ || in_view_space() || options.normal_space || !options.camera_rotation.empty()) return false;
  const std::string name = plain_name(normals_place_->label);
  return name == "nn" || name == "ngn" || (name == "n" && normals_place_->file->catalog.named("Pz"));
}

const Camera& Surfaces::checked_camera() {
  if (checked_) return *checked_;
  Camera camera = stated_camera();
  if (!camera.rotation || !want_normals()) {
    settle_axes(camera, nullptr);
    return checked_.emplace(camera);
  }
  files_.read_queued();
  settle_axes(camera, in_view_space() ? nullptr : &normals_->xyz);
  if (!camera.rotation || !doubts_normal_space() || !read_evidence()) return checked_.emplace(camera);

  // A rotation that plainly does not turn the normals onto the depth's slopes is replaced.
  constexpr double rough_estimate = 0.1;  // In any entry: about 6 degrees.
  Camera unturned = camera;
  unturned.rotation.reset();
  const Camera found = estimate_camera(evidence(), unturned);
  const auto is_close = [](double a, double b) { return std::abs(a - b) < rough_estimate; };
  const bool differs = found.rotation && !std::ranges::equal(*found.rotation, *camera.rotation, is_close);
  return checked_.emplace(differs ? found : camera);
}

const Camera& Surfaces::estimated_camera() {
  if (estimated_) return *estimated_;
  Camera camera = checked_camera();
  if (!read_evidence()) {
    camera.why_unknown = "the metadata lacks it, and estimating it takes both depth and normals";
    return estimated_.emplace(camera);
  }
  if (in_view_space()) camera.rotation = no_rotation;
  camera = estimate_camera(evidence(), camera);
  if (in_view_space()) camera.rotation = checked_camera().rotation;
  return estimated_.emplace(camera);
}

const Camera& Surfaces::camera_for(const Needs& needs) {
  const bool needs_rotation = needs.view_rotation && !in_view_space();
  const auto lacks = [&](const Camera& camera) {
    return (needs.lens && !has_lens(camera)) || (needs_rotation && !camera.rotation);
  };
  const Camera& known = needs.view_rotation ? checked_camera() : stated_camera();
  return lacks(known) ? estimated_camera() : known;
}

bool Surfaces::is_orthographic_by_depth() {
  if (orthographic_by_depth_) return *orthographic_by_depth_;
  Depth& depth = *depth_pass_->depth();
  const auto has_normals = [&] {
    try {
      return want_normals();
    } catch (const Error&) {
      return false;  // Normals that no effect asked for must not fail the frame.
    }
  };
  const bool hints = depth.yardstick == 0 && !has_lens(stated_camera()) && may_be_orthographic(depth);
  const std::optional<double> width = hints && has_normals() ? estimated_camera().ortho_width : std::nullopt;
  if (width) depth.yardstick = static_cast<float>(*width);  // No scene has this depth yet.
  return orthographic_by_depth_.emplace(width.has_value());
}

void Surfaces::fill(Scene& scene, const Needs& needs) {
  const bool wants_depth = needs.passes.contains(Pass::depth), wants_normals = needs.passes.contains(Pass::normals);
  if (wants_depth && depth_pass_) scene.depth = depth_pass_->depth();
  if (wants_normals) scene.normals = normals_;
  if (wants_depth || wants_normals) scene.packed = packed_;
  for (const Source& source : needs.depths) scene.depths[source] = other_depths_.at(source)->depth();
  scene.camera = scene.depth && is_orthographic_by_depth() ? estimated_camera() : camera_for(needs);
}

}  // namespace limn
