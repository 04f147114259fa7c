#pragma once

#include "core/scene/needs.h"
#include "core/scene/picture.h"
#include "core/scene/scene.h"
#include "core/shader/shader.h"

/// The uniforms and vertices that Unity would give a shader, from a scene. Unity's world is left-handed with y up, and
/// its view space looks along -z.
namespace limn::shader {

/// What a Unity camera knows and a render does not say.
struct Setup {
  enum class Up { z, y };

  std::vector<double> clip{0.3, 1000}, position{0, 0, 0};
  double fps = 24;
  std::optional<Up> up;
  std::optional<Api> chosen_api;

  Params params();
  void check() const;
  Api api() const { return chosen_api.value_or(Api::direct3d); }
};

/// What the vertex function is run on.
enum class Mesh {
  quad,      ///< From 0 to 1, as Graphics.Blit draws it.
  triangle,  ///< In clip space.
  numbered,  ///< Three vertices, which the function places by SV_VertexID.
};

/// One frame, as a shader is to see it. The screen is the display window.
struct Frame {
  const Scene& scene;
  const Picture& picture;
  const Setup& setup;

  bool is_linear() const { return picture.encoding.space.is_linear(); }
  double time() const { return scene.frame / setup.fps; }
  /// What the depth buffer holds at that distance.
  float buffer_depth(float distance) const;
  /// These turn the scene's normals. They throw a file Error if that takes a camera that is not known.
  Rotation normals_to_view() const;
  Rotation normals_to_world() const;
};

/// Where a uniform is read. A mesh is placed by the view and projection matrices, so for its vertex function they are
/// the blit's own, and elsewhere the camera's.
struct Reader {
  Function function = Function::fragment;
  Mesh mesh = Mesh::quad;
};

bool is_built_in(std::string_view name);
void want_built_in(std::string_view name, const Reader& reader, Needs& needs);
/// Matrices go by rows.
std::vector<double> built_in(std::string_view name, const Reader& reader, const Frame& frame);

int vertex_count(Mesh mesh);
void want_attribute(std::string_view semantic, Needs& needs);
std::array<float, 4> attribute(std::string_view semantic, Mesh mesh, int vertex, const Frame& frame);

}  // namespace limn::shader
