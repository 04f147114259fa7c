#pragma once

#include "core/io/color_tags.h"
#include "core/load/color_options.h"
#include "core/load/frame_files.h"
#include "core/scene/picture.h"
#include "core/scene/scene.h"

namespace limn {

/// What the pass's file says of its colours, with the help of the options' OpenColorIO config where limn is at a loss.
io::ColorTag color_tag_of(const Located& pass, const ColorOptions& options);

/// A frame's beauty, and the plates and masks that effects name. Ask with the want_ functions, read the files, then
/// use the rest.
class Pictures {
 public:
  /// Both must outlive the object.
  Pictures(FrameFiles& files, const ColorOptions& options) : files_(files), options_(options) {}

  /// Throws a file Error if there is none. Its alpha is held as Picture::hold_alpha would hold it.
  void want_beauty(AlphaKind alpha);
  /// Colour, converted to the beauty's working space. If `exact`, its alpha stays as stored. Call want_beauty first.
  void want_plate(const Source& source, bool exact);
  /// The same. Returns whether there is such a pass.
  bool want_albedo();
  /// The light on matte surfaces, without their colour.
  bool want_diffuse();
  bool want_position();
  /// Colour channels that are data, and so are taken as stored.
  void want_data(const Source& source);
  void want_mask(const Source& source);

  Picture& beauty() { return beauty_; }
  /// With --input-colorspace applied. Call want_beauty first.
  const io::ColorTag& beauty_tag() const { return tag_; }
  /// Gives the scene all that has been read but the beauty.
  void fill(Scene& scene) const;

 private:
  void queue_color(const Located& pass, kernels::Rgba& color, std::function<void()> finish);
  std::shared_ptr<const kernels::Rgba> queue_plate(const Located& pass, bool exact);
  ColorSpace space_of_plate(const Located& pass) const;
  void to_working_space(const ColorEncoding& stored, bool premultiply, kernels::Rgba& color) const;
  void keep_hidden_color();

  FrameFiles& files_;
  const ColorOptions& options_;
  Picture beauty_;
  io::ColorTag tag_;
  ColorSpace working_;  ///< Outlasts the beauty, which may be moved out.
  decltype(Scene::albedo) albedo_, diffuse_, position_;
  decltype(Scene::plates) plates_;
  decltype(Scene::data) data_;
  decltype(Scene::masks) masks_;
};

}  // namespace limn
