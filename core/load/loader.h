#pragma once

#include "core/load/objects.h"
#include "core/load/pictures.h"
#include "core/load/surfaces.h"
#include "core/scene/needs.h"

namespace limn {

/// Where one frame is, and how to read it. The options must outlive whatever is made from it.
struct FrameSource {
  std::filesystem::path input;
  FrameFiles::Resolver resolve;
  const PassOptions& passes;
  const ColorOptions& color;
};

/// Turns a frame's files into a Scene and a Picture. Here, and only here, is it settled what a file means.
///
/// No pass is decoded twice for one size, so load() may be called again with other needs. Every failure is a file
/// Error; after one that comes from pixels that cannot be read, make a new loader.
class Loader {
 public:
  /// Opens the input's header. The warnings must outlive the object.
  Loader(const FrameSource& source, Warnings& warnings);
  /// For the same files, as a frame of that pass's size.
  Loader(const Loader& frame, const Located& pass);

  /// Has the next load() decode the beauty too.
  void want_beauty(AlphaKind alpha) { pictures_.want_beauty(alpha); }
  /// Finds the passes, and any failure that the headers show, without decoding.
  void plan(std::span<const Needs> needs);
  /// What one step wants: the same scene, whatever else has been planned or loaded. All that was planned is decoded
  /// with it.
  Scene load(const Needs& needs);
  /// Once it is loaded. Move it out to draw on it without a copy.
  Picture& beauty() { return pictures_.beauty(); }

  /// Once it is wanted.
  const io::ColorTag& beauty_tag() const { return pictures_.beauty_tag(); }

  /// For those who describe or copy the files themselves.
  FrameFiles& files() { return files_; }
  const Surfaces& surfaces() const { return surfaces_; }
  Objects& objects() { return objects_; }

 private:
  void read_texture(const Source& source);
  Scene load_passes(Needs needs);
  /// Scene::fine, for a scene that has all else.
  std::shared_ptr<const Scene> load_fine(const Needs& needs, const Scene& scene);
  /// The largest of the scene's depth, normals and IDs, as its file has it.
  std::optional<Located> finest_pass(const Scene& scene) const;
  Box find_region();
  /// With those stand-ins that this frame calls for.
  std::set<Pass> passes_for(const Needs& needs);
  bool want(Pass pass, const Needs& needs);
  void check_demands(const Needs& needs, const std::set<Pass>& present);
  bool leaves_out_objects(const Needs& needs);
  void add_objects(const Needs& needs, Scene& scene);

  const ColorOptions& color_;
  FrameFiles files_;
  Pictures pictures_;
  Surfaces surfaces_{files_};
  Objects objects_{files_};
  std::shared_ptr<const Motion> motion_;
  std::shared_ptr<const Plane> alpha_;
  decltype(Scene::textures) textures_;
  std::shared_ptr<Memo> memo_ = std::make_shared<Memo>();
  std::optional<Box> region_;
  std::vector<std::unique_ptr<Loader>> fine_;  ///< One for each size.
};

}  // namespace limn
