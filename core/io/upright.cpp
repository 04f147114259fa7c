#include "core/io/upright.h"

#include "core/io/metadata.h"
#include "kernels/image/parallel.h"
#include "kernels/image/plane.h"

namespace limn::io {
namespace {

bool is_oriented(const Part& part, std::initializer_list<int> ways) {
  return std::ranges::count(ways, orientation(part)) > 0;
}

}  // namespace

Upright::Upright(const Part& stored)
    : data_(stored.data),
      display_(stored.display),
      mirrors_x_(is_oriented(stored, {2, 3, 7, 8})),
      mirrors_y_(is_oriented(stored, {3, 4, 6, 7})),
      transposes_(is_oriented(stored, {5, 6, 7, 8})),
      upright_(stored) {
  upright_.data = turned(data_);
  upright_.display = turned(display_);
  remove_attribute(upright_, orientation_name);
  if (transposes_ && pixel_aspect(stored) != 1)
    set_attribute(upright_, number_attribute(pixel_aspect_name, 1 / pixel_aspect(stored)));
}

Box Upright::turned(const Box& stored) const {
  const auto [left, right] = std::minmax({stored_x(stored.x0), stored_x(stored.x1 - 1)});
  const auto [top, bottom] = std::minmax({stored_y(stored.y0), stored_y(stored.y1 - 1)});
  return transposes_ ? Box{top, left, bottom + 1, right + 1} : Box{left, top, right + 1, bottom + 1};
}

void Upright::read(std::size_t count, const std::function<void(const RowSink&)>& decode, const RowSink& sink) const {
  if (!mirrors_x_ && !mirrors_y_ && !transposes_) return decode(sink);
  std::vector<kernels::Plane> planes(count);
  for (kernels::Plane& plane : planes) plane = kernels::Plane(data_);
  decode([&](int y, std::span<const float* const> rows) {
    for (std::size_t c = 0; c < count; ++c) std::copy_n(rows[c], data_.width(), planes[c].row(y));
  });
  const Box& box = upright_.data;
  kernels::for_each_strip(box, [&](int y0, int y1) {
    kernels::Plane scratch = kernels::Plane::scratch(box.width(), static_cast<int>(count));
    std::vector<const float*> rows(count);
    for (int y = y0; y < y1; ++y) {
      for (int c = 0; c < std::ssize(rows); ++c) {
        float* row = scratch.row(c);
        for (int x = box.x0; x < box.x1; ++x)
          row[x - box.x0] = *planes[c].at(stored_x(transposes_ ? y : x), stored_y(transposes_ ? x : y));
        rows[c] = row;
      }
      sink(y, rows);
    }
  });
}

}  // namespace limn::io
