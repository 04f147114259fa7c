#pragma once

#include <filesystem>

#include "core/recipe/look.h"
#include "core/run/display.h"

/// The one way in which a look is drawn on a frame: for batches, wedges and `tune`.
namespace limn {

/// A source of frames.
class Footage {
 public:
  virtual ~Footage() = default;
  /// None where the shot has no such frame. Throws a file Error if it has one that cannot be read, or lacks a pass.
  virtual std::optional<Scene> scene(int frame, const Needs& needs) = 0;
};

/// Given the picture after a step, and the alpha of that step's own layer.
using StepWatcher = std::function<void(const Picture& picture, const Plane& coverage)>;

/// Draws the look, as it is at that frame, on the picture. The footage has the frame. Throws an Error.
/// `output` has the view for --after-view, and may be null.
void draw_frame(const Look& look, int frame, Footage& footage, Picture& picture, const OutputColor* output = nullptr,
                const StepWatcher& watch = {});
/// The same as an SVG file.
std::string draw_frame_as_svg(const Look& look, int frame, Footage& footage, const Picture& picture);

/// Whether a frame near the `current` one belongs to the shot: it has files of its own, and they are all on disk.
/// A renderer's empty placeholder is not a frame.
bool is_neighbour(int frame, int current, const std::filesystem::path& input, const std::vector<Source>& sources,
                  const std::function<std::filesystem::path(const std::filesystem::path& name, int frame)>& file_of);

}  // namespace limn
