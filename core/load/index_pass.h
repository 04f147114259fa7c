#pragma once

#include <atomic>

#include "core/load/frame_files.h"
#include "core/scene/id_pass.h"

namespace limn {

/// An index or colour-ID pass. IDs are compared in the type they are stored in, and never interpolated.
class IndexPass {
 public:
  /// Queues the pass with `files`.
  IndexPass(FrameFiles& files, const Located& pass);

  const Located& located() const { return pass_; }
  /// By the whole number in the first channel or, in a picture with a palette of colours, by the place in that.
  std::shared_ptr<const IdPass> indices() const { return indices_; }
  /// As in id_colors.h. A single channel is grey.
  std::shared_ptr<const IdPass> colors() const { return colors_; }
  /// Whether objects are told apart by their colours.
  bool is_colored() const { return colored_; }
  std::shared_ptr<const IdPass> objects() const { return colored_ ? colors_ : indices_; }
  /// Whether filtering has left its edges, or whole objects, as crowds of false IDs.
  bool is_filtered() const { return filtered_; }
  /// The colours of the indices in the frame, if those are a palette's.
  const std::map<Id, Id>& palette() const { return palette_; }

 private:
  void take(const PassRow& row);
  Id to_index(float stored);
  void finish(FrameFiles& files);
  void read_palette(const FrameFiles& files);
  void look_for_damage(Warnings& warnings);

  Located pass_;
  std::shared_ptr<IdPass> indices_, colors_;
  std::map<Id, Id> palette_;
  bool filtered_ = false;
  std::atomic<bool> colored_ = false, grey_ = true, has_fractions_ = false, has_opaque_ = false, has_clear_ = false;
};

}  // namespace limn
