#pragma once

#include "core/run/job.h"
#include "core/run/shot.h"

namespace limn {

class ShotWindow;

struct FrameReport {
  enum class Status { written, skipped, failed, planned };

  std::optional<int> frame;  ///< None for a still.
  std::filesystem::path input, output;
  Status status = Status::written;
  std::string error{};
  double read_seconds = 0, effect_seconds = 0, write_seconds = 0;
};

/// A job on a shot. Making it finds everything that can be found before a frame is touched, and throws an Error.
class Pipeline {
 public:
  /// `warnings` must outlive it.
  Pipeline(Job job, const std::filesystem::path& input, const std::filesystem::path& output, ShotOptions options,
           Warnings& warnings);

  bool is_sequence() const { return shot_.is_sequence(); }
  /// This chunk's.
  const std::vector<int>& frames() const { return frames_; }
  /// Reports each frame, in order and one at a time. A few frames are in flight at once, however long the shot.
  void run(const std::function<void(const FrameReport&)>& report) const;

 private:
  struct Flight;

  std::filesystem::path output_of(int frame) const { return output_.file(output_.spell(frame, shot_.spelling(frame))); }
  void check_output_names() const;
  bool is_skipped(const std::filesystem::path& output) const;
  void check_nothing_lost() const;
  std::shared_ptr<Flight> start(int frame, ShotWindow& window) const;
  void read(Flight& flight) const;
  /// Runs frames from `next` on, `width` at once, for as long as `land` returns true.
  void fly(std::size_t& next, ShotWindow& window, int width, const std::function<bool(Flight&)>& land) const;

  Job job_;
  ShotOptions options_;
  Warnings& warnings_;
  std::optional<OutputPlan> plan_;  ///< None for SVG.
  ShotInputs shot_;
  FilePattern output_;
  std::vector<int> frames_;
  int still_frame_ = 0;  ///< For the keys of a shot that is no sequence.
};

}  // namespace limn
