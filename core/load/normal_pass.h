#pragma once

#include <atomic>

#include "core/load/frame_files.h"
#include "core/scene/scene.h"

namespace limn {

/// Turns a stored normal pass into Normals over the canvas.
class NormalPass {
 public:
  /// Queues the pass with `files`. The camera is what flags and metadata say.
  NormalPass(FrameFiles& files, const Located& pass, const Camera& camera);

  const Located& located() const { return pass_; }
  /// Its space is known at once, and its pixels when the files have been read.
  std::shared_ptr<const Normals> normals() const { return normals_; }

 private:
  void finish(FrameFiles& files, const Camera& camera);

  Located pass_;
  std::shared_ptr<Normals> normals_ = std::make_shared<Normals>();
  std::atomic<std::int64_t> hits_ = 0, too_long_ = 0, too_short_ = 0;
};

/// Brings normals from that pass's own size to the frame's.
void resize_normals(kernels::Vectors& normals, const FrameFiles& files, const Located& pass);

}  // namespace limn
