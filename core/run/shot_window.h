#pragma once

#include "core/run/frame_task.h"
#include "core/run/shot.h"

namespace limn {

/// One frame of a shot, and those around it that its look may ask for. A window that has moved on shares frames with
/// its earlier copies, so each is decoded once, and is freed with the last window that holds it.
class ShotWindow final : public Footage {
 public:
  /// Holds nothing until it is moved. `plan` is null for SVG. All must outlive it.
  ShotWindow(const Job& job, const OutputPlan* plan, const ShotInputs& shot, Warnings& warnings);

  /// Opens no file.
  void move_to(int frame);
  /// How many frames it holds, with the current one.
  int size() const { return static_cast<int>(tasks_.size()); }
  FrameTask& current() { return *tasks_.at(current_); }
  std::optional<Scene> scene(int frame, const Needs& needs) override;

 private:
  const Job& job_;
  const OutputPlan* plan_;
  const ShotInputs& shot_;
  Warnings& warnings_;
  int current_ = 0;
  std::map<int, std::shared_ptr<FrameTask>> tasks_;
};

}  // namespace limn
