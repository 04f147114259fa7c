#include "core/load/normal_pass.h"

#include <cmath>

#include "core/load/rays.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

kernels::VectorRow row_of(kernels::Vectors& vectors, int x, int y) {
  return {vectors[0].at(x, y), vectors[1].at(x, y), vectors[2].at(x, y)};
}

/// Turns normals that are relative to each pixel's ray into view space, by the shortest turn from the view axis.
void undo_ray_frames(kernels::Vectors& normals, const Rays& rays) {
  const Box box = normals[0].box();
  kernels::for_each_row(box, [&](int y) {
    for (int x = box.x0; x < box.x1; ++x) {
      const double u = rays.left + x * rays.step_x, v = rays.top - y * rays.step_y,
                   c = 1 / std::sqrt(u * u + v * v + 1);
      const double a = -u * c, b = -v * c;
      const auto [nx, ny, nz] = row_of(normals, x, y);
      const double along = a * *nx + b * *ny, sideways = *nz - along / (1 + c);
      *nx += static_cast<float>(a * sideways);
      *ny += static_cast<float>(b * sideways);
      *nz = static_cast<float>(c * *nz - along);
    }
  });
}

/// From x right, y down and z along the ray to y up and z toward the eye. Back faces are turned to face it too.
void face_the_eye(kernels::Vectors& normals) {
  const Box box = normals[0].box();
  kernels::for_each_row(box, [&](int y) {
    for (int x = box.x0; x < box.x1; ++x) {
      const auto [nx, ny, nz] = row_of(normals, x, y);
      const float side = *nz > 0 ? -1 : 1;
      *nx *= side;
      *ny *= -side;
      *nz *= -side;
    }
  });
}

bool mostly_negative(const Plane& plane) {
  std::int64_t balance = 0;
  for (int y = plane.box().y0; y < plane.box().y1; ++y) {
    for (const float value : std::span(plane.row(y), plane.box().width()))
      balance += value < 0 ? 1 : value > 0 ? -1 : 0;
  }
  return balance > 0;
}

void negate(Plane& plane) {
  kernels::for_each_row(
      plane.box(), [&](int y) { kernels::scale_and_offset(plane.row(y), -1, 0, plane.row(y), plane.box().width()); });
}

}  // namespace

NormalPass::NormalPass(FrameFiles& files, const Located& pass, const Camera& camera) : pass_(pass.at_own_size()) {
  if (pass.channels.size() < 3)
    throw file_error("{}: --normal needs three channels, and '{}' has fewer", pass.file->name, pass.label);
  pass_.channels.resize(3);
  const PassOptions& options = files.options();
  if (options.normal_space == NormalSpace::world) pass_.convention = Convention::usual;
  normals_->in_view_space = options.normal_space == NormalSpace::view || pass_.convention != Convention::usual;
  const bool unit_range = options.normal_range ? options.normal_range == NormalRange::unit : is_integer(pass.type());
  for (Plane& component : normals_->xyz) component = files.plane_for(pass_, 0);
  const auto take = [this, unit_range](const PassRow& row) {
    kernels::NormalCounts counts;
    kernels::decode_normals({row.channels[0], row.channels[1], row.channels[2]}, unit_range,
                            row_of(normals_->xyz, row.x, row.y), counts, row.count);
    hits_ += counts.hits;
    too_long_ += counts.too_long;
    too_short_ += counts.too_short;
  };
  files.queue(pass_, take, [this, &files, camera] { finish(files, camera); });
}

void NormalPass::finish(FrameFiles& files, const Camera& camera) {
  // Averaging shortens the normals of hair and grass, so short ones are a fault only if hardly any are whole.
  if (too_long_ > hits_ / 4 || too_short_ > hits_ - hits_ / 20) {
    files.warnings().warn(
        "normal length",
        fmt::format("{}: {}% of the normals are far from unit length; check --normal and --normal-range",
                    pass_.file->name, 100 * (too_long_ + too_short_) / hits_));
  }
  kernels::Vectors& xyz = normals_->xyz;
  if (pass_.convention == Convention::view_normals_z_away) negate(xyz[2]);
  // V-Ray documents view space, but version 3 writes x right, y down and z along each pixel's ray.
  if (pass_.convention == Convention::vray_normals && mostly_negative(xyz[2])) {
    face_the_eye(xyz);
    if (camera.focal)
      undo_ray_frames(xyz, Rays(files.display_of(pass_), *camera.focal, camera.axis, files.pixel_aspect()));
  }
  resize_normals(xyz, files, pass_);
}

void resize_normals(kernels::Vectors& normals, const FrameFiles& files, const Located& pass) {
  if (!files.is_other_size(pass)) return;
  for (Plane& component : normals) component = files.resized(component, pass);
  const Box& box = files.canvas();
  kernels::for_each_row(box, [&](int y) {
    const kernels::VectorRow row = row_of(normals, box.x0, y);
    kernels::NormalCounts ignored;
    kernels::decode_normals({row[0], row[1], row[2]}, false, row, ignored, box.width());
  });
}

}  // namespace limn
