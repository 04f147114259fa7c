#include "core/load/camera_metadata.h"

#include <Eigen/LU>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/text.h"
#include "core/load/frame_files.h"

namespace limn {
namespace {

using Eigen::Vector3d;
/// For row vectors, as OpenEXR has them: p' = p M.
using Matrix = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;
using RotationMatrix = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

/// In frame widths. Less is the rounding of a float matrix.
constexpr double smallest_shift = 1e-4;

Vector3d row(const Matrix& m, int r) { return m.row(r).head<3>(); }
Vector3d column(const Matrix& m, int c) { return m.col(c).head<3>(); }

std::optional<double> if_positive(double value) {
  return value > 0 && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<std::array<double, 3>> position_of(const Matrix& camera_to_world) {
  const Vector3d place = row(camera_to_world, 3);
  return place.allFinite() ? std::optional(std::array{place.x(), place.y(), place.z()}) : std::nullopt;
}

std::optional<Rotation> from_axes(const Vector3d& right, const Vector3d& up, const Vector3d& back) {
  RotationMatrix axes;
  axes << right.normalized().transpose(), up.normalized().transpose(), back.normalized().transpose();
  return to_rotation({axes.data(), 9});
}

class Metadata {
 public:
  Metadata(const PassFile& file, int part) : file_(file), part_(part) {}

  bool has(std::string_view name) const { return file_.attribute(part_, name) != nullptr; }

  std::optional<double> number(std::string_view name) const {
    const io::Attribute* found = file_.attribute(part_, name);
    if (found == nullptr) return std::nullopt;
    if (found->type == "float") return found->as<float>().at(0);
    if (found->type == "double") return found->as<double>().at(0);
    if (found->type == "int") return found->as<std::int32_t>().at(0);
    return found->type == "string" ? to_number(found->bytes) : std::nullopt;
  }

  std::optional<Matrix> matrix(std::string_view name) const {
    const io::Attribute* found = file_.attribute(part_, name);
    if (found == nullptr || (found->type != "m44f" && found->type != "m44d")) return std::nullopt;
    Matrix m;
    for (int i = 0; i < m.size(); ++i)
      m(i) = found->type == "m44f" ? found->as<float>().at(i) : found->as<double>().at(i);
    return m;
  }

 private:
  const PassFile& file_;
  int part_;
};

std::optional<double> stated_focal(const Metadata& metadata) {
  constexpr double vray_perspective = 0;
  if (metadata.number("cameraProjection").value_or(vray_perspective) != vray_perspective) return std::nullopt;
  for (const char* name : {"cameraFov", "rs/camera/fov", "unreal/camera/FinalImage/fov", "unreal/layerData/rgba/fov"}) {
    const double degrees = metadata.number(name).value_or(0);
    if (degrees > 0 && degrees < 180) return focal_from_hfov(degrees);
  }
  for (const auto& [length, width] :
       {std::pair{"CameraFocalLength", "CameraFilmApertureHorizontal"}, {"cameraFocalLength", "cameraAperture"}}) {
    if (const auto focal = if_positive(metadata.number(length).value_or(0) / metadata.number(width).value_or(0)))
      return focal;
  }
  return std::nullopt;
}

/// The standard attributes, for row vectors whichever way the file has them.
struct Transforms {
  Matrix view;
  std::optional<Matrix> projection;  ///< From the world, like the view.
};

std::optional<Transforms> read_transforms(const Metadata& metadata) {
  const std::optional<Matrix> view = metadata.matrix("worldToCamera");
  if (!view) return std::nullopt;
  Transforms found{*view, metadata.matrix("worldToNDC")};
  // Karma may write a copy of the view in place of a projection.
  if (!found.projection || found.projection == view) found.projection = metadata.matrix("worldToScreen");
  if (found.projection == view) found.projection.reset();
  // For column vectors the translation is in the last column. pbrt writes those, and may have no translation to show
  // it.
  const bool is_pbrt = metadata.has("samplesPerPixel") && row(*view, 3).isZero(0);
  if (is_pbrt || !column(*view, 3).isZero(0)) {
    found.view.transposeInPlace();
    if (found.projection) found.projection->transposeInPlace();
  }
  return found;
}

/// How a projection measures the frame: from 0 to 1, or from -1 to 1.
struct FrameUnits {
  double centre, width;
};

/// OpenEXR's NDC has y down and runs from 0 to 1. With y up, go by where the view axis lands: nearer to 0.5, or to 0.
FrameUnits frame_units(double axis_x, double axis_y, bool y_down) {
  constexpr double between_the_centres = 0.25;
  return y_down || std::min(axis_x, axis_y) > between_the_centres ? FrameUnits{0.5, 1} : FrameUnits{0, 2};
}

void read_perspective(const Matrix& view, const Matrix& projection, Camera& camera) {
  const Vector3d forward = column(projection, 3).normalized();
  const Matrix scaled = projection / column(projection, 3).norm();
  const double axis_x = column(scaled, 0).dot(forward), axis_y = column(scaled, 1).dot(forward);
  const double gain_x = std::abs(column(scaled, 0).dot(column(view, 0).normalized())),
               gain_y = column(scaled, 1).dot(column(view, 1).normalized());
  const FrameUnits units = frame_units(axis_x, axis_y, gain_y < 0);
  const std::optional<double> focal = if_positive(gain_x / units.width);
  if (!focal) return;
  if (!camera.focal) camera.focal = focal;
  camera.axis = {(axis_x - units.centre) / gain_x * *focal, (axis_y - units.centre) / gain_y * *focal};
  for (double& offset : camera.axis) {
    if (!std::isfinite(offset) || std::abs(offset) < smallest_shift) offset = 0;
  }
}

void read_orthographic(const Matrix& view, const Matrix& projection, Camera& camera) {
  const Eigen::RowVector4d eye = view.inverse().row(3) * projection;
  const Matrix scaled = projection / eye.w();
  const bool y_down = column(scaled, 1).dot(column(view, 1)) < 0;
  const FrameUnits units = frame_units(eye.x() / eye.w(), eye.y() / eye.w(), y_down);
  camera.focal.reset();
  camera.ortho_width = if_positive(units.width / std::abs(column(scaled, 0).dot(column(view, 0).normalized())));
}

void read_world_to_camera(const Metadata& metadata, Camera& camera) {
  const std::optional<Transforms> transforms = read_transforms(metadata);
  if (!transforms) return;
  const auto& [view, projection] = *transforms;
  // A perspective projection's last column is the direction of view, which settles the axes.
  const Vector3d forward = projection ? column(*projection, 3) : Vector3d::Zero();
  const bool in_perspective = !forward.isZero(0), looks_along_z = !in_perspective || forward.dot(column(view, 2)) > 0;
  camera.rotation = from_axes(column(view, 0), column(view, 1), column(view, 2) * (looks_along_z ? -1 : 1));
  camera.axes_in_doubt = !in_perspective;
  camera.position = position_of(view.inverse());
  if (projection) (in_perspective ? read_perspective : read_orthographic)(view, *projection, camera);
}

Vector3d sum_of_some(const kernels::Vectors& normals) {
  constexpr int row_step = 4;
  Vector3d sum = Vector3d::Zero();
  for (int c = 0; c < 3; ++c) {
    const Plane& plane = normals[c];
    for (int y = plane.box().y0; y < plane.box().y1; y += row_step)
      sum[c] += std::accumulate(plane.row(y), plane.row(y) + plane.box().width(), 0.0);
  }
  return sum;
}

}  // namespace

void settle_axes(Camera& camera, const kernels::Vectors* world_normals) {
  if (!std::exchange(camera.axes_in_doubt, false) || !camera.rotation) return;
  Eigen::Map<RotationMatrix> rotation(camera.rotation->data());
  const double facing = world_normals != nullptr ? rotation.row(2).dot(sum_of_some(*world_normals)) : 0;
  if (facing < 0) rotation.row(2) = 0.0 - rotation.row(2).array();  // No -0.
  if (facing == 0 && rotation.determinant() < 0) camera.rotation.reset();
}

Camera camera_from_metadata(const PassFile& file, int part) {
  const Metadata metadata(file, part);
  Camera camera{stated_focal(metadata), std::nullopt, "metadata"};
  // Both of these are camera to world. OpenImageIO renames V-Ray's to worldToCamera when it rewrites a file.
  const bool is_vray = metadata.has("cameraTransform") || metadata.has("cameraAperture");
  if (const auto vray = metadata.matrix(metadata.has("cameraTransform") ? "cameraTransform" : "worldToCamera");
      vray && is_vray) {
    camera.rotation = from_axes(row(*vray, 0), -row(*vray, 2), row(*vray, 1));
    camera.position = position_of(*vray);
  } else if (const auto redshift = metadata.matrix("rs/camera/transform")) {
    camera.rotation = from_axes(row(*redshift, 0), row(*redshift, 1), -row(*redshift, 2));
    camera.position = position_of(*redshift);
  } else {
    read_world_to_camera(metadata, camera);
  }
  return camera;
}

}  // namespace limn
