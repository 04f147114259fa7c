#pragma once

#include "core/load/frame_files.h"
#include "core/run/display.h"
#include "core/scene/picture.h"

namespace limn {

/// Makes the output file of one frame.
class FrameEncoder {
 public:
  /// Asks for whatever the output will need, so make it before the passes are read. Both must outlive it.
  /// `elements` names the layers that an EXR is to have beside the picture.
  /// `beauty_tag` is null for a matte.
  FrameEncoder(FrameFiles& files, const OutputPlan& plan, const io::ColorTag* beauty_tag,
               std::vector<std::string> elements = {});

  /// Not for a matte.
  const OutputColor& color() const { return color_.value(); }

  /// Whether light over transparency will need telling apart from other colour.
  bool writes_straight_alpha() const;
  /// The elements are as a float file stores them, and in the order of their names.
  std::string encode_frame(Picture frame, std::span<const kernels::Rgba> elements = {}) const;
  std::string encode_matte(const Plane& matte) const;

 private:
  io::SampleType frame_type() const;
  void prepare(Picture& frame, bool keeps_alpha) const;
  io::Part plain_layout(const Box& data) const;
  void settle_metadata(io::Part& layout, bool holds_frame) const;
  std::vector<io::OutputPart> with_kept_passes(const Picture& frame, std::span<const kernels::Rgba> elements,
                                               const Box& data) const;
  void check_element_names() const;
  void add_elements(std::span<const kernels::Rgba> elements, io::Part& layout, std::vector<kernels::View>& views) const;

  FrameFiles& files_;
  const OutputPlan& plan_;
  std::optional<OutputColor> color_;
  std::vector<std::string> element_names_;
  Located replaced_;                      ///< By the result, under --keep-passes.
  std::vector<std::vector<Plane>> kept_;  ///< By part and channel.
};

}  // namespace limn
