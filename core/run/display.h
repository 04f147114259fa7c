#pragma once

#include "core/io/color_tags.h"
#include "core/run/output_options.h"
#include "core/scene/picture.h"

namespace limn {

/// The far edge of a frame's colour: the space that its file is written in, and the way there.
class OutputColor {
 public:
  /// For a beauty with that tag, written as that type. Throws an Error if there is no way from one to the other.
  OutputColor(const io::ColorTag& beauty, const OutputPlan& plan, io::SampleType type);

  /// Turns the frame's colour, in place, into what the file stores. Floats are premultiplied. Integers have straight
  /// alpha if `keeps_alpha`, and are over black if not. Throws a file Error if that means converting an unknown space.
  void prepare(Picture& frame, bool keeps_alpha) const;

  /// Gives the frame its exposure and view now, for --after-view. It stays in its working space, in which white is then
  /// the display's. Nothing changes if the file has no view, or the frame has been through it.
  void show(Picture& frame) const;

  /// Whether the file is in the beauty's own space, and can say so as the beauty's did.
  bool keeps_tag() const { return keeps_tag_; }
  /// What says which space the file is in. Plain sRGB needs none, but for io::Encoding::srgb.
  const std::vector<io::Attribute>& tags() const { return tags_; }
  bool is_srgb() const { return is_display_ && !view_ && space_ == ColorSpace::srgb(); }

 private:
  void choose_space(const io::ColorTag& beauty, const OutputPlan& plan);
  void prepare_display(Picture& frame, bool keeps_alpha) const;

  bool is_display_, keeps_tag_ = false;
  ColorSpace space_;  ///< Under a view, the one that it starts from.
  RowTransform view_;
  float gain_ = 1;  ///< A view has it built in.
  std::vector<io::Attribute> tags_;
};

/// After OutputColor::prepare, for an 8-bit file. Alpha is left alone.
void dither(Picture& frame);

}  // namespace limn
