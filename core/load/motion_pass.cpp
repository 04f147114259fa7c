#include "core/load/motion_pass.h"

#include <cmath>

namespace limn {

std::shared_ptr<const Motion> queue_motion(FrameFiles& files) {
  const std::optional<Located> pass = files.find(PassKind::motion, files.options().vector);
  if (!pass) return nullptr;
  if (pass->channels.size() < 2 || is_integer(pass->type()))
    throw file_error("{}: --vector needs two or four floating-point channels, which '{}' lacks", pass->file->name,
                     pass->label);
  const auto motion = std::make_shared<Motion>();
  for (int axis = 0; axis < 2; ++axis) {
    motion->to_previous[axis] = files.plane_for(*pass, 0);
    motion->to_next[axis] = files.plane_for(*pass, 0);
  }
  // Blender's two pairs both point back in time. A single pair points forward, and stands for the way back too.
  const bool has_both = pass->channels.size() == 4;
  const kernels::Mapping place = files.mapping(*pass);
  const std::array to_pixels{static_cast<float>(1 / place.x.scale), static_cast<float>(-1 / place.y.scale)};
  files.queue(*pass, [=](const PassRow& row) {
    const auto copy = [&](int channel, float gain, Plane& plane) {
      std::transform(row.channels[channel], row.channels[channel] + row.count, plane.at(row.x, row.y),
                     [=](float value) { return std::isfinite(value) ? value * gain : 0; });
    };
    for (int axis = 0; axis < 2; ++axis) {
      const float gain = has_both ? to_pixels[axis] : -to_pixels[axis];
      copy(axis, gain, motion->to_previous[axis]);
      copy(has_both ? axis + 2 : axis, -gain, motion->to_next[axis]);
    }
  });
  return motion;
}

}  // namespace limn
