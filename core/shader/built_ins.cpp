#include "core/shader/built_ins.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <numbers>

#include "kernels/image/portable_math.h"

namespace limn::shader {
namespace {

using Matrix = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;
using Turn = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;
using Numbers = std::vector<double>;

constexpr std::string_view user = "the shader";
constexpr std::string_view ray_semantic = "TEXCOORD1";
/// The screen's corners, in the order of Unity's own fog effect: from the top left, clockwise.
constexpr std::array<std::array<double, 2>, 4> screen_corners{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};

Numbers rows_of(const Matrix& matrix) { return {matrix.data(), matrix.data() + 16}; }
Matrix scaling(double x, double y, double z) { return Eigen::Vector4d(x, y, z, 1).asDiagonal(); }
double width(const Frame& frame) { return frame.scene.display.width(); }
double height(const Frame& frame) { return frame.scene.display.height(); }
double aspect(const Frame& frame) { return width(frame) * frame.scene.pixel_aspect / height(frame); }
bool is_direct3d(const Frame& frame) { return frame.setup.api() == Api::direct3d; }
double y_sign(const Frame& frame) { return is_direct3d(frame) ? -1 : 1; }

/// From the renderer's world to Unity's. The former is right-handed, unless the camera's rotation is a mirror.
Turn to_unity_axes(const Frame& frame) {
  const std::optional<Rotation>& rotation = frame.scene.camera.rotation;
  const double hand = rotation && Turn(rotation->data()).determinant() < 0 ? -1 : 1;
  if (frame.setup.up == Setup::Up::y) return Turn{{1, 0, 0}, {0, 1, 0}, {0, 0, -hand}};
  return Turn{{1, 0, 0}, {0, 0, 1}, {0, hand, 0}};
}

/// Where the normals are in view space and nothing tells of a world, the camera stands unturned in it.
Turn world_to_view(const Frame& frame) {
  const Scene& scene = frame.scene;
  if (scene.camera.rotation) return Turn(scene.camera.rotation->data()) * to_unity_axes(frame).transpose();
  scene.normals_to_view(user);
  return Eigen::Vector3d(1, 1, -1).asDiagonal();
}

Matrix view(const Frame& frame) {
  Matrix matrix = Matrix::Identity();
  matrix.topLeftCorner<3, 3>() = world_to_view(frame);
  matrix.topRightCorner<3, 1>() = -world_to_view(frame) * Eigen::Vector3d(frame.setup.position.data());
  return matrix;
}

/// In OpenGL's convention, as Camera.projectionMatrix is on every platform.
Matrix projection(const Frame& frame) {
  const double n = frame.setup.clip[0], f = frame.setup.clip[1];
  const double x = 2 * frame.scene.pixels_per_unit(1, user) / (width(frame) * frame.scene.pixel_aspect);
  const double y = x * aspect(frame);
  const double right = 2 * frame.scene.camera.axis[0], up = 2 * frame.scene.camera.axis[1] * aspect(frame);
  if (!frame.scene.camera.focal)
    return Matrix{{x, 0, 0, right}, {0, y, 0, up}, {0, 0, 2 / (n - f), (n + f) / (n - f)}, {0, 0, 0, 1}};
  return Matrix{{x, 0, -right, 0}, {0, y, -up, 0}, {0, 0, (n + f) / (n - f), 2 * n * f / (n - f)}, {0, 0, -1, 0}};
}

/// As GL.GetGPUProjectionMatrix gives it for drawing into a texture.
Matrix gpu_projection(const Frame& frame) {
  if (!is_direct3d(frame)) return projection(frame);
  return Matrix{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -0.5, 0.5}, {0, 0, 0, 1}} * projection(frame);
}

/// z shrinks to almost nothing, as a quad's holds the corner's number; the matrix must still have an inverse.
Matrix mesh_to_clip(Mesh mesh, const Frame& frame) {
  const double size = mesh == Mesh::quad ? 2 : 1, start = 1 - size;
  return scaling(1, y_sign(frame), 1) * Matrix{{size, 0, 0, start}, {0, size, 0, start}, {0, 0, 0.01, 0}, {0, 0, 0, 1}};
}

/// From the camera to the far plane, in the world, at a point of the screen.
Eigen::Vector3d far_ray(double u, double v, const Frame& frame) {
  const Eigen::Vector4d point = projection(frame).inverse() * Eigen::Vector4d(2 * u - 1, 2 * v - 1, 1, 1);
  return world_to_view(frame).transpose() * point.head<3>() / point.w();
}

Numbers frustum_corners(const Frame& frame) {
  Matrix corners = Matrix::Zero();
  for (int i = 0; i < 4; ++i) corners.block<1, 3>(i, 0) = far_ray(screen_corners[i][0], screen_corners[i][1], frame);
  return rows_of(corners);
}

Numbers z_buffer_params(const Frame& frame) {
  const double f = frame.setup.clip[1], ratio = f / frame.setup.clip[0];
  const double x = is_direct3d(frame) ? ratio - 1 : 1 - ratio, y = is_direct3d(frame) ? 1 : ratio;
  return {x, y, x / f, y / f};
}

Numbers ortho_params(const Frame& frame) {
  const double half = frame.scene.camera.ortho_width.value_or(0) / 2;
  return {half, half / aspect(frame), 0, half > 0 ? 1.0 : 0.0};
}

Numbers screen_params(const Frame& f) { return {width(f), height(f), 1 + 1 / width(f), 1 + 1 / height(f)}; }

Numbers waves(double t, double lag_degrees) {
  const auto wave = [&](double radians) {
    return kernels::portable::cos_degrees(std::remainder(radians * 180 / std::numbers::pi - lag_degrees, 360));
  };
  return {wave(t / 8), wave(t / 4), wave(t / 2), wave(t)};
}

struct BuiltIn {
  enum Takes { nothing = 0, lens = 1, rotation = 2, camera = 3, time = 4 };
  using OfFrame = Numbers (*)(const Frame&);

  OfFrame value;
  int takes = nothing;
};

const std::map<std::string_view, BuiltIn>& built_ins() {
  using F = const Frame&;
  constexpr BuiltIn::OfFrame identity = [](F) { return rows_of(Matrix::Identity()); };
  static const std::map<std::string_view, BuiltIn> table{
      {"_Time",
       {[](F f) {
          return Numbers{f.time() / 20, f.time(), f.time() * 2, f.time() * 3};
        },
        BuiltIn::time}},
      {"_SinTime", {[](F f) { return waves(f.time(), 90); }, BuiltIn::time}},
      {"_CosTime", {[](F f) { return waves(f.time(), 0); }, BuiltIn::time}},
      {"_TimeParameters",
       {[](F f) {
          return Numbers{f.time(), waves(f.time(), 90)[3], waves(f.time(), 0)[3]};
        },
        BuiltIn::time}},
      {"unity_DeltaTime", {[](F f) {
         return Numbers{1 / f.setup.fps, f.setup.fps, 1 / f.setup.fps, f.setup.fps};
       }}},
      {"_ScreenParams", {screen_params}},
      {"_ScaledScreenParams", {screen_params}},
      {"_ScreenSize", {[](F f) {
         return Numbers{width(f), height(f), 1 / width(f), 1 / height(f)};
       }}},
      {"_RTHandleScale", {[](F) {
         return Numbers{1, 1, 1, 1};
       }}},
      {"_BlitScaleBias", {[](F) {
         return Numbers{1, 1, 0, 0};
       }}},
      {"_BlitMipLevel", {[](F) { return Numbers{0}; }}},
      {"_ProjectionParams", {[](F f) {
         return Numbers{y_sign(f), f.setup.clip[0], f.setup.clip[1], 1 / f.setup.clip[1]};
       }}},
      {"_ZBufferParams", {z_buffer_params}},
      {"unity_OrthoParams", {ortho_params}},
      {"_WorldSpaceCameraPos", {[](F f) { return f.setup.position; }}},
      {"unity_CameraProjection", {[](F f) { return rows_of(projection(f)); }, BuiltIn::lens}},
      {"unity_CameraInvProjection", {[](F f) { return rows_of(projection(f).inverse()); }, BuiltIn::lens}},
      {"unity_WorldToCamera", {[](F f) { return rows_of(scaling(1, 1, -1) * view(f)); }, BuiltIn::rotation}},
      {"unity_CameraToWorld", {[](F f) { return rows_of(view(f).inverse() * scaling(1, 1, -1)); }, BuiltIn::rotation}},
      {"unity_MatrixV", {[](F f) { return rows_of(view(f)); }, BuiltIn::rotation}},
      {"unity_MatrixInvV", {[](F f) { return rows_of(view(f).inverse()); }, BuiltIn::rotation}},
      {"unity_MatrixP", {[](F f) { return rows_of(gpu_projection(f)); }, BuiltIn::lens}},
      {"unity_MatrixInvP", {[](F f) { return rows_of(gpu_projection(f).inverse()); }, BuiltIn::lens}},
      {"unity_MatrixVP", {[](F f) { return rows_of(gpu_projection(f) * view(f)); }, BuiltIn::camera}},
      {"unity_MatrixInvVP", {[](F f) { return rows_of((gpu_projection(f) * view(f)).inverse()); }, BuiltIn::camera}},
      {"unity_ObjectToWorld", {identity}},
      {"unity_WorldToObject", {identity}},
      {"limn_MeshToClip", {identity}},
      {"limn_FrustumCorners", {frustum_corners, BuiltIn::camera}},
      {"limn_IsGamma", {[](F f) { return Numbers{f.is_linear() ? 0.0 : 1.0}; }}},
      {"iResolution", {[](F f) {
         return Numbers{width(f), height(f), f.scene.pixel_aspect};
       }}},
      {"iTime", {[](F f) { return Numbers{f.time()}; }, BuiltIn::time}},
      {"iTimeDelta", {[](F f) { return Numbers{1 / f.setup.fps}; }}},
      {"iFrameRate", {[](F f) { return Numbers{f.setup.fps}; }}},
      {"iFrame", {[](F f) { return Numbers{1.0 * f.scene.frame}; }, BuiltIn::time}},
      {"iMouse", {[](F) { return Numbers{}; }}},
      {"iDate",
       {[](F f) {
          return Numbers{0, 0, 0, f.time()};
        },
        BuiltIn::time}},
  };
  return table;
}

/// Whether the uniform is one of the matrices that place the blit's mesh, where it is read.
bool places_mesh(std::string_view name, const Reader& reader) {
  return name == "limn_MeshToClip" ||
         (reader.function == Function::vertex && reader.mesh != Mesh::numbered &&
          (name == "unity_MatrixV" || name == "unity_MatrixP" || name == "unity_MatrixVP"));
}

Rotation as_rotation(const Turn& turn) {
  Rotation rotation;
  std::copy_n(turn.data(), rotation.size(), rotation.begin());
  return rotation;
}

}  // namespace

Params Setup::params() {
  return {numbers("clip", "NEAR,FAR", clip, 2, {1e-6, 1e9}, "The camera's clip planes. Depth past FAR is sky."),
          useful({1, 120}, number("fps", fps, {0.001, 1e6}, "The shader's time is the frame's number over this.")),
          useful({-20, 20}, numbers("camera-position", "X,Y,Z", position, 3, {-1e9, 1e9},
                                    "Where the camera is in Unity's world, where y is up.")),
          choice("up", up, {"z", "y"}, "The axis that is up in the renderer's world. Default: z, as in Blender."),
          declaring(choice("api", chosen_api, {"direct3d", "opengl"},
                           "Whose conventions the shader gets. Default: direct3d, where depth is reversed."))};
}

void Setup::check() const {
  if (clip[0] >= clip[1]) throw usage_error("--clip: NEAR must be less than FAR");
}

float Frame::buffer_depth(float distance) const {
  const double n = setup.clip[0], f = setup.clip[1], z = std::clamp<double>(distance, n, f);
  const double reversed = (f - z) / (f - n) * (scene.camera.ortho_width ? 1 : n / z);
  return static_cast<float>(is_direct3d(*this) ? reversed : 1 - reversed);
}

Rotation Frame::normals_to_view() const { return scene.normals_to_view(user); }

Rotation Frame::normals_to_world() const {
  return as_rotation(scene.normals->in_view_space ? Turn(world_to_view(*this).transpose()) : to_unity_axes(*this));
}

bool is_built_in(std::string_view name) { return built_ins().contains(name); }

void want_built_in(std::string_view name, const Reader& reader, Needs& needs) {
  if (places_mesh(name, reader)) return;
  needs.time |= (built_ins().at(name).takes & BuiltIn::time) != 0;
  needs.lens |= (built_ins().at(name).takes & BuiltIn::lens) != 0;
  needs.view_rotation |= (built_ins().at(name).takes & BuiltIn::rotation) != 0;
}

std::vector<double> built_in(std::string_view name, const Reader& reader, const Frame& frame) {
  if (!places_mesh(name, reader)) return built_ins().at(name).value(frame);
  return rows_of(name == "unity_MatrixV" ? Matrix::Identity() : mesh_to_clip(reader.mesh, frame));
}

int vertex_count(Mesh mesh) { return mesh == Mesh::quad ? 6 : 3; }

void want_attribute(std::string_view semantic, Needs& needs) {
  if (semantic == ray_semantic) want_built_in("limn_FrustumCorners", {}, needs);
}

std::array<float, 4> attribute(std::string_view semantic, Mesh mesh, int vertex, const Frame& frame) {
  const auto floats = [](double x, double y, double z, double w) {
    return std::array{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
  };
  const int corner = std::array{0, 1, 2, 2, 3, 0}.at(vertex);
  const auto [u, v] =
      mesh == Mesh::quad ? screen_corners[corner] : std::array{vertex == 1 ? 2.0 : 0.0, vertex == 2 ? 2.0 : 0.0};
  if (semantic.ends_with("POSITION0"))
    return mesh == Mesh::quad ? floats(u, v, corner, 1) : floats(2 * u - 1, 2 * v - 1, 0, 1);
  if (semantic == ray_semantic) {
    const Eigen::Vector3d ray = far_ray(u, v, frame);
    return floats(ray.x(), ray.y(), ray.z(), 1);
  }
  if (semantic.starts_with("TEXCOORD")) return floats(u, v, 0, 1);
  if (semantic == "COLOR0") return {1, 1, 1, 1};
  return semantic == "NORMAL0" ? floats(0, 0, -1, 0) : floats(1, 0, 0, 1);
}

}  // namespace limn::shader
