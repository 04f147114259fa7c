#include "kernels/reading/crossings.h"

#include "kernels/image/parallel.h"
#include "kernels/image/search.h"

namespace limn::kernels {
namespace {

void place_by_coverage(const Coverage& objects, Crossing& crossing) {
  constexpr float sampling_noise = 0.04f;  // Of a coverage from a few dozen samples.
  const Pixel a = crossing.first, b = crossing.pixel(1);
  if (objects.mixture(a).empty() && objects.mixture(b).empty()) return;  // They may be single samples.
  const std::uint32_t first = objects.label(a), second = objects.label(b);
  const float lead = objects.of(first, a) - objects.of(second, a), lag = objects.of(second, b) - objects.of(first, b);
  if (lead + lag > 0) crossing.at = lead / (lead + lag);
  crossing.tolerance = {sampling_noise, sampling_noise};
}

}  // namespace

std::vector<Crossing> find_crossings(const Coverage& objects) {
  const Box& box = objects.box();
  return collect_rows<Crossing>(box, [&](int y, auto& found) {
    const float* row = objects.labels().row(y);
    for (const bool down : {false, true}) {
      if (down && y + 1 == box.y1) break;
      const float* next = down ? objects.labels().row(y + 1) : row + 1;
      for_each_change({next, next, next, next}, row, box.width() - (down ? 0 : 1), [&](int i) {
        place_by_coverage(objects, found.emplace_back(Crossing{{box.x0 + i, y}, down}));
      });
    }
  });
}

}  // namespace limn::kernels
