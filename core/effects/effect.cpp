#include "core/effects/effect.h"

#include "kernels/filter/convolve.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {

double Stage::within_limit(double pixels, std::string_view cause) const {
  if (pixels <= limits::effect_size) return pixels;
  throw file_error("{}: by {}, a size comes to more than the limit of {} pixels", scene.name, cause,
                   limits::effect_size);
}

Matte Stage::fade_within(int reach) const {
  if (!fade) return nullptr;
  if (!selection.given()) return shared(dilate(fade->view(), reach));
  const Matte matte = selection.all();
  const Box& box = matte->box();
  Plane own(canvas(), 0.0f);
  kernels::for_each_row(box, [&](int y) {
    for (int x = box.x0; x < box.x1; ++x) *own.at(x, y) = *matte->at(x, y) > 0 ? *fade->at(x, y) : 0;
  });
  return shared(dilate(own.view(), reach));
}

Plane Stage::stored(Plane plane) const {
  if (exact)
    kernels::for_each_row(plane.box(),
                          [&](int y) { kernels::round_to_8_bits(plane.row(y), plane.row(y), plane.box().width()); });
  return plane;
}

void check_compounding(double gain, int times, std::string_view flag) {
  constexpr double most = 1e20;
  double total = 1;
  for (int i = 0; i < times && total <= most; ++i) total *= gain;
  if (total > most)
    throw usage_error("{} compounds to more than {} over these --iterations; lower one of them", flag, most);
}

}  // namespace limn
