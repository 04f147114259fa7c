#pragma once

#include "core/load/loader.h"
#include "core/run/draw_frame.h"
#include "core/run/frame_encoder.h"
#include "core/run/job.h"

namespace limn {

/// A job on one frame, from its headers to the bytes of its output. One thread calls open(), read(), draw() and
/// encode() in order, and any may call scene() at any time, for a frame nearby. Each throws an Error.
class FrameTask {
 public:
  /// Touches no file. `plan` is null for SVG; it, the job and the warnings must outlive the task.
  FrameTask(const Job& job, const OutputPlan* plan, FrameSource source, int frame, Warnings& warnings);

  /// Finds what the headers can tell.
  const FrameFiles& open();
  /// Returns the canvas.
  Box read();
  void draw(Footage& footage);
  std::string encode();
  /// Once it is drawn, in place of encode().
  Picture take_picture() { return std::move(picture_); }
  /// Once it is open.
  const io::ColorTag& beauty_tag() const { return loader_->beauty_tag(); }

  Scene scene(const Needs& needs);

 private:
  /// Opens the frame if need be, and lends its loader to one thread at a time. Its first failure is every later one.
  void with_loader(const std::function<void(Loader&)>& use);
  void plan(Loader& loader);

  const Job& job_;
  const OutputPlan* plan_;
  FrameSource source_;
  int frame_;
  Warnings& warnings_;
  std::mutex mutex_;
  std::optional<Loader> loader_;
  std::exception_ptr failure_;
  std::vector<Needs> needs_;
  std::optional<FrameEncoder> encoder_;
  Picture picture_;
  Matte matte_;
  std::vector<kernels::Rgba> elements_;
  std::string svg_;
};

}  // namespace limn
