#include "kernels/image/plane.h"

#include <atomic>
#include <vector>

#include "kernels/image/float4.h"
#include "kernels/image/parallel.h"
#include "kernels/image/sample.h"
#include "kernels/image/search.h"

namespace limn::kernels {

View View::cropped(const Box& region) const {
  const Box part = intersect(box, region);
  return {part.empty() ? nullptr : at(part.x0, part.y0), stride, part, limits};
}

Plane::Plane(const Box& box) {
  if (box.empty()) return;
  stride_ = std::ptrdiff_t{(box.width() + 2 * slack - 1) / slack} * slack;
  // Large planes start on a page; staggering them keeps the same pixel of each out of the same cache set.
  static std::atomic<unsigned> made = 0;
  constexpr unsigned staggers = 8, step = 112;
  const std::size_t stagger = std::size_t{made++ % staggers} * step;
  memory_ = allocate((stride_ * box.height() + std::size_t{staggers} * step) * sizeof(float));
  origin_ = reinterpret_cast<float*>(memory_.get()) + stagger;
  box_ = box;
}

Plane::Plane(const Box& box, float value) : Plane(box) {
  for_each_row(box_, [&](int y) { fill_floats(row(y), stride_, value); });
}

Plane::Plane(const Box& box, const View& source) : Plane(box) {
  for_each_row(box_, [&](int y) { copy_row(source, box_.x0, box_.x1, y, row(y)); });
}

Plane& Plane::operator=(Plane&& other) noexcept {
  box_ = std::exchange(other.box_, {});
  stride_ = std::exchange(other.stride_, 0);
  memory_ = std::move(other.memory_);
  origin_ = std::exchange(other.origin_, nullptr);
  return *this;
}

bool is_uniform(const Plane& plane) {
  const Box& box = plane.box();
  std::atomic<bool> uniform = true;
  for_each_row(box, [&](int y) {
    if (uniform && !all_equal(plane.row(y), *plane.row(box.y0), box.width())) uniform = false;
  });
  return uniform;
}

Box nonzero_bounds(const Plane& plane) {
  const Box& box = plane.box();
  std::vector<Box> rows(box.height());
  for_each_row(box, [&](int y) {
    const float* row = plane.row(y);
    if (all_equal(row, 0, box.width())) return;
    int first = 0, last = box.width();
    while (row[first] == 0) ++first;
    while (row[last - 1] == 0) --last;
    rows[y - box.y0] = {box.x0 + first, y, box.x0 + last, y + 1};
  });
  Box bounds;
  for (const Box& row : rows) bounds = unite(bounds, row);
  return bounds;
}

}  // namespace limn::kernels
