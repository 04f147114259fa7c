#include "kernels/reading/crossings.h"

namespace limn::kernels {
namespace {

void place_by_coverage(const Coverage& objects, Crossing& crossing) {
  constexpr float sampling_noise = 0.04f;  // Of a coverage from a few dozen samples.
  const Pixel a = crossing.first, b = crossing.pixel(1);
  if (objects.mixture(a).empty() && objects.mixture(b).empty()) return;  // They may be single samples.
  const std::uint32_t first = objects.label(a), second = objects.label(b);
  const float lead = objects.of(first, a) - objects.of(second, a), lag = objects.of(second, b) - objects.of(first, b);
  if (lead + lag > 0) crossing.at = std::clamp(lead / (lead + lag), 0.0f, 1.0f);
  crossing.tolerance = {sampling_noise, sampling_noise};
}

}  // namespace

std::vector<Crossing> find_crossings(const Coverage& objects) {
  const bool is_anti_aliased = objects.is_anti_aliased();
  return for_crossings<Crossing>(objects, [&](Crossing crossing) {
    if (is_anti_aliased) place_by_coverage(objects, crossing);
    return crossing;
  });
}

}  // namespace limn::kernels
