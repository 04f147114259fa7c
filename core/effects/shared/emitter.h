#pragma once

#include "core/effects/effect.h"
#include "kernels/color/unmix.h"

namespace limn {

/// Something that gives off light, for `glow` and `highlight`.
struct Emitter {
  Matte coverage;
  std::optional<Color> color;
  /// Its own straight colour over the coverage's box, where that is not the picture's.
  std::shared_ptr<kernels::Vectors> own_color{};
  /// In place of that, the few pixels where it is not.
  std::vector<kernels::OwnColor> own_edges{};
  /// If not null, it is many objects of this pass, each with its colour in the table.
  const IdPass* pass = nullptr;
  std::map<Id, Color> table{};
  Matte fade{};  ///< Over the coverage's box, if it has moved away from the surface that it fades by.
};

/// `tabled` lets objects of one pass that differ only in colour be one emitter, which costs the same for any number.
std::vector<Emitter> emitters_of(const std::vector<Selected>& selection,
                                 const std::function<std::optional<Color>(const Selected&)>& color_of, bool tabled);
/// Multiplies each one's coverage by its own fade, or else by `fade`. None is tabled.
void fade_emitters(const Matte& fade, std::vector<Emitter>& emitters);
/// The first plane times the second, which covers it.
Plane product(const Plane& plane, const Plane& factor);
/// The sum's box holds the other's.
void add_to(Plane& sum, const Plane& more);
/// What the silhouette covers beyond the matte.
Plane beyond(const Plane& silhouette, const Plane& matte);

/// One channel of the sum of (rgb, 1) m over the emitters, over their bounds, or what room_for(bounds) makes of them. A
/// colour's opacity multiplies alpha and, if `premultiplied`, rgb.
Plane emitted(const Stage& stage, const std::vector<Emitter>& emitters, int channel, bool premultiplied,
              const std::function<Box(const Box&)>& room_for = {});

}  // namespace limn
