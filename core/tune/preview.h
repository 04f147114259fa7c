#pragma once

#include "core/base/json.h"
#include "core/tune/draft.h"
#include "core/tune/frame_cache.h"

namespace limn::tune {

/// What the page is looking at.
struct View {
  Draft draft;
  int frame = 0;
  std::set<std::size_t> muted{};
};

/// A selection to show: that of a step, of one of its `objects`, or of one selector as the step would read it.
struct Whose {
  std::size_t step = 0;
  std::optional<std::size_t> entry{};
  std::string select{};
};

/// Draws drafts on a shot, and keeps what the next change can use again. For one thread.
class Preview {
 public:
  /// `memory` is for decoded frames and the pictures between steps.
  Preview(const std::filesystem::path& input, std::int64_t memory) : frames_(input), memory_(memory) {}

  /// Fills `report` with the frame's box and each step's problem and notes. The pixels are null if a step that is not
  /// muted has a problem. This and those below throw an Error if the frame cannot be read.
  Pixels result(const View& view, Json& report);
  Pixels pass(const View& view, const std::string& name, Json& report);
  /// Stripes on what is selected, to lay over the picture. Null if the step is on everything, or has a problem.
  Pixels overlay(const View& view, const Whose& whose, Json& report);
  bool selects(const View& view, const Whose& whose, int x, int y);
  /// The report of result(), without drawing.
  Json check(const View& view);
  Json values_at(const View& view, int x, int y);
  /// The frame's passes, what can be selected in it, and why each type of effect cannot run on it, if it cannot.
  Json survey(const View& view);

  /// That of the last frame that was opened.
  const ColorSpace& space() const { return space_; }
  const WatchedFiles* files(int frame) const { return frames_.files(frame); }

 private:
  struct Ready {
    std::size_t place;  ///< In the draft.
    const Look& step;
    std::string look;  ///< The fingerprints up to and with its own.
  };
  struct Checkpoint {
    std::string look;
    std::optional<Picture> picture;  ///< After the step; none if it was not worth its room or its time.
  };

  class Frames;

  void with_frame(const View& view, const std::function<void(Frames&)>& use);
  /// None if a step has a problem.
  static std::optional<std::vector<Ready>> prepare(const View& view, Frames& frames, Json& steps);
  /// Null if a step fails.
  const Picture* draw(const std::vector<Ready>& ready, Frames& frames, Json& report);
  std::int64_t checkpoint_bytes() const;

  FrameCache frames_;
  std::int64_t memory_;
  std::string options_;
  ColorSpace space_;
  std::optional<OutputPlan> plan_;
  std::weak_ptr<OpenFrame> drawn_frame_;
  std::optional<std::size_t> last_changed_;  ///< The first step that differed in the last drawing.
  std::vector<Checkpoint> checkpoints_;      ///< Of drawn_frame_, by step.
};

}  // namespace limn::tune
