#include "core/load/alpha_pass.h"

#include <atomic>

#include "kernels/image/search.h"

namespace limn {

std::shared_ptr<const Plane> queue_alpha(FrameFiles& files) {
  auto alpha = std::make_shared<Plane>();
  const std::optional<Located>& beauty = files.beauty();
  if (!beauty || beauty->channels.size() % 2 != 0) return alpha;
  Located pass = *beauty;
  pass.channels = {pass.channels.back()};
  *alpha = files.plane_for(pass, 0);
  const auto opaque = std::make_shared<std::atomic<bool>>(), clear = std::make_shared<std::atomic<bool>>();
  const auto take = [=](const PassRow& row) {
    const std::span values(row.channels[0], row.count);
    std::ranges::copy(values, alpha->at(row.x, row.y));
    if (!*opaque && std::ranges::count(values, 1.0f) > 0) *opaque = true;
    if (!*clear && !kernels::all_equal(values.data(), 1, row.count)) *clear = true;
  };
  files.queue(pass, take, [=] {
    if (!*opaque || !*clear) *alpha = Plane();
  });
  return alpha;
}

}  // namespace limn
