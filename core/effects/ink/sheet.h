#pragma once

#include "core/effects/effect.h"
#include "core/scene/reading.h"
#include "kernels/filter/resample.h"
#include "kernels/lines/find_strokes.h"

namespace limn::ink {

/// The passes that lines are found in: the frame's own, or finer ones where it has them.
class Sheet {
 public:
  explicit Sheet(const Stage& stage);

  const Stage& stage() const { return stage_; }
  const Scene& passes() const { return passes_; }
  /// A point's place and sizes are in the frame's pixels. Its two sides stay pixels of the passes.
  /// The details are in the frame's pixels too.
  std::shared_ptr<const std::vector<kernels::Stroke>> find_strokes(const kernels::LineSettings& settings,
                                                                   const std::vector<Detail>& details) const;

  /// One of the frame's ID passes, or a matte, at the size of the passes.
  const IdPass& at_size(const IdPass& pass) const;
  Matte at_size(Matte matte) const;
  /// The frame's pixel for one of the passes'.
  kernels::Pixel in_frame(kernels::Pixel pixel) const {
    return pixel_at({to_frame_.x(pixel.x + 0.5) - 0.5, to_frame_.y(pixel.y + 0.5) - 0.5}, stage_.canvas());
  }

 private:
  std::vector<kernels::Stroke> trace(const kernels::LineSettings& settings, std::vector<Detail> details) const;
  Stratum silhouette() const;
  kernels::Vectors displayed_albedo() const;

  const Stage& stage_;
  const Scene& passes_;
  kernels::Mapping to_frame_;
};

}  // namespace limn::ink
