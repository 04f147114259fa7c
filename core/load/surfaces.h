#pragma once

#include "core/load/camera_estimate.h"
#include "core/load/depth_pass.h"
#include "core/load/normal_pass.h"
#include "core/scene/needs.h"

namespace limn {

/// A frame's depth, normals and camera, in the forms of kernels/surface whatever the renderer wrote.
///
/// Each is a function of the files and the flags alone: it is worked out when it is first used, and reads whatever
/// passes it takes. The want_ functions only ask for passes ahead of that, so that a file is decoded once.
class Surfaces {
 public:
  explicit Surfaces(FrameFiles& files) : files_(files) {}

  /// Each returns whether there is such a pass.
  bool want_depth();
  bool want_normals();
  /// A second depth pass, read in the same way.
  void want_depth(const Source& source);
  /// Asks for the passes that those parts of the camera will take.
  void want_camera(const Needs& needs);
  /// Throws a file Error or warns, naming `user`, if the depth that was asked for is not in scene units.
  void check_scene_units(std::string_view user) const;

  /// Null if there is none.
  const DepthPass* depth_pass() const { return depth_pass_.get(); }
  const std::optional<Located>& normal_pass() const { return normals_place_; }
  /// Gives the scene what `needs` asks for, once that has been wanted and read.
  void fill(Scene& scene, const Needs& needs);

 private:
  /// From the flags, else from metadata.
  const Camera& stated_camera();
  /// The same, with the passes to settle what metadata leaves in doubt about the rotation.
  const Camera& checked_camera();
  /// The same, with what is still unknown estimated from the passes.
  const Camera& estimated_camera();
  /// The first of those three that has what is needed.
  const Camera& camera_for(const Needs& needs);
  /// An orthographic camera changes how depth is judged, so one that nothing states is looked for where the depth hints
  /// at it.
  bool is_orthographic_by_depth();
  Camera metadata_camera();
  /// Returns whether there are both depth and normals.
  bool read_evidence();
  CameraEvidence evidence() const;
  bool in_view_space() const { return normals_ && normals_->in_view_space; }
  bool doubts_normal_space() const;
  void want_packed();

  FrameFiles& files_;
  std::unique_ptr<DepthPass> depth_pass_;
  std::map<Source, std::unique_ptr<DepthPass>> other_depths_;
  std::unique_ptr<NormalPass> normal_pass_;
  std::optional<Located> normals_place_;
  std::shared_ptr<const Normals> normals_;
  std::shared_ptr<PackedSurface> packed_;
  std::optional<Camera> stated_, checked_, estimated_;
  std::optional<bool> orthographic_by_depth_;
};

}  // namespace limn
