#include "core/load/alpha_pass.h"

#include <mutex>

#include "kernels/image/float4.h"
#include "kernels/image/search.h"

namespace limn {

std::shared_ptr<const Plane> queue_alpha(FrameFiles& files) {
  auto alpha = std::make_shared<Plane>();
  const std::optional<Located>& beauty = files.beauty();
  if (!beauty || beauty->channels.size() % 2 != 0) return alpha;
  Located pass = *beauty;
  pass.channels = {pass.channels.back()};
  *alpha = files.plane_for(pass, 0);
  // Most frames are opaque throughout, and the plane is then dropped. So opaque rows are only noted, until the end.
  struct Seen {
    std::mutex mutex;
    std::vector<Box> opaque_rows;
    bool opaque = false, clear = false;
  };
  const auto seen = std::make_shared<Seen>();
  const auto take = [=](const PassRow& row) {
    const std::span values(row.channels[0], row.count);
    const bool is_opaque = kernels::all_equal(values.data(), 1, row.count);
    if (!is_opaque) std::ranges::copy(values, alpha->at(row.x, row.y));
    const bool has_opaque = std::ranges::find(values, 1.0f) != values.end();
    const std::lock_guard lock(seen->mutex);
    if (is_opaque) seen->opaque_rows.push_back({row.x, row.y, row.x + row.count, row.y + 1});
    seen->opaque |= has_opaque;
    seen->clear |= !is_opaque;
  };
  files.queue(pass, take, [=] {
    if (!seen->opaque || !seen->clear) *alpha = Plane();
    for (const Box& row : alpha->empty() ? std::vector<Box>() : seen->opaque_rows)
      kernels::fill_floats(alpha->at(row.x0, row.y0), row.width(), 1.0f);
  });
  return alpha;
}

}  // namespace limn
