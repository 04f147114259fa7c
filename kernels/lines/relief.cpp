#include "kernels/lines/relief.h"

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lines/relief.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

void least_rise_row(const Relief& relief, int y, float share, float* out) {
  const Box& box = relief.box();
  const Depth& depth = relief.depth();
  const bool inverse = relief.is_inverse(), certain = depth.uncertainty.empty();
  const float *heights = relief.at(box.x0, y), *uncertainty = certain ? heights : depth.uncertainty.at(box.x0, y);
  const auto least = [&](auto d, auto height, auto unsure) {
    const auto noise = certain ? hn::Zero(d) : unsure * hn::Set(d, uncertainties_in_a_step);
    if (inverse) return hn::Max(height * hn::Set(d, share), noise * height * height);
    return hn::Max(hn::Set(d, depth.yardstick * share), noise);
  };
  map_row(out, box.width(), least, heights, uncertainty);
}

/// The rise from a pixel to the one `next` floats on. The median of three rises in line keeps every fold and drops
/// every step, so it stands in where the two differ by over `limit`.
HWY_INLINE auto rise_without_step(auto d, const float* at, std::ptrdiff_t next, auto limit) {
  const auto here = hn::LoadU(d, at), there = hn::LoadU(d, at + next);
  const auto before = here - hn::LoadU(d, at - next), rise = there - here, after = hn::LoadU(d, at + 2 * next) - there;
  const auto median = hn::Min(hn::Max(rise, hn::Min(before, after)), hn::Max(before, after));
  return hn::IfThenElse(hn::Abs(rise - median) > limit, median, rise);
}

void shape_normal_row(const Relief& relief, int y, const float* limits, const VectorRow& out, int count) {
  constexpr float steepest = 1e6f;  // Keeps squares finite beside the background.
  const LineCamera& camera = relief.camera();
  const Point centre = camera.principal_point.value_or(Point{});
  const bool perspective = relief.is_inverse() && camera.focal_length > 0;
  const std::ptrdiff_t down = relief.stride();
  const auto left = static_cast<float>(relief.box().x0 + 0.5 - centre.x), top = static_cast<float>(y + 0.5 - centre.y);
  const auto focal_length = static_cast<float>(camera.focal_length), aspect = static_cast<float>(camera.pixel_aspect);
  const auto pixel = static_cast<float>(camera.units_per_pixel);
  for_each_vector(count, [&](auto d, int i) {
    const float* at = relief.at(relief.box().x0 + i, y);
    const auto limit = hn::LoadU(d, limits + i), height = hn::LoadU(d, at), half = hn::Set(d, 0.5f);
    const auto gx = (rise_without_step(d, at, 1, limit) + rise_without_step(d, at + down, 1, limit)) * half;
    const auto gy = (rise_without_step(d, at, down, limit) + rise_without_step(d, at + 1, down, limit)) * half;
    // What a slope of 45 degrees rises in one pixel.
    auto run = hn::Set(d, pixel);
    if (relief.is_inverse()) run = perspective ? height * hn::Set(d, 1 / focal_length) : run * height * height;
    const auto per_run = hn::Set(d, 1.0f) / hn::Max(run, hn::Set(d, 1e-30f));
    const auto slope = [&](auto rise) {
      return hn::Min(hn::Max(rise * per_run, hn::Set(d, -steepest)), hn::Set(d, steepest));
    };
    const auto nx = slope(gx), across_rows = slope(gy), ny = across_rows * hn::Set(d, aspect);
    auto nz = hn::Set(d, 1.0f);
    if (perspective) {
      const auto x = hn::Set(d, left) + hn::Iota(d, static_cast<float>(i));
      nz = nz + (nx * (half - x) + across_rows * hn::Set(d, 0.5f - top)) * hn::Set(d, 1 / focal_length);
    }
    const auto scale = hn::IfThenZeroElse(height == hn::Set(d, relief.background()),
                                          hn::Set(d, 1.0f) / hn::Sqrt(nx * nx + ny * ny + nz * nz));
    hn::StoreU(nx * scale, d, out[0] + i);
    hn::StoreU(ny * scale, d, out[1] + i);
    hn::StoreU(nz * scale, d, out[2] + i);
  });
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(least_rise_row);
HWY_EXPORT(shape_normal_row);

namespace {

LineCamera completed(LineCamera camera, const Depth& depth) {
  constexpr double normal_lens = 50.0 / 36;  // In frame widths.
  const Box& box = depth.z.box();
  const int longer_side = std::max(box.width(), box.height());
  if (!camera.principal_point) camera.principal_point = Point{(box.x0 + box.x1 - 1) / 2.0, (box.y0 + box.y1 - 1) / 2.0};
  if (camera.units_per_pixel > 0) {
    camera.focal_length = 0;
  } else if (depth.yardstick > 0) {
    camera.units_per_pixel = depth.yardstick / (camera.focal_length > 0 ? camera.focal_length : longer_side);
    camera.focal_length = 0;
  } else if (camera.focal_length <= 0) {
    camera.focal_length = normal_lens * longer_side;
  }
  return camera;
}

}  // namespace

Relief::Relief(const Depth& depth, const LineCamera& camera)
    : depth_(depth), camera_(completed(camera, depth)), heights_(depth.z.box().grown(margin)) {
  assert(depth.uncertainty.empty() || depth.uncertainty.box() == box());
  const int width = box().width();
  for_each_row(heights_.box(), [&](int y) {
    float* row = heights_.at(box().x0, y);
    if (is_inverse()) nearness(depth.z.row(box().clamp_y(y)), row, width);
    if (!is_inverse()) scale_and_offset(depth.z.row(box().clamp_y(y)), -1, 0, row, width);
    std::fill_n(row - margin, margin, row[0]);
    std::fill_n(row + width, margin, row[width - 1]);
  });
}

float Relief::slope_noise(Pixel pixel) const {
  if (depth_.uncertainty.empty()) return 0;
  const double pixel_width = camera_.focal_length > 0
                                 ? depth_.scale_at(*depth_.z.at(pixel.x, pixel.y)) / camera_.focal_length
                                 : camera_.units_per_pixel;
  return static_cast<float>(depth_.uncertainty_at(pixel.x, pixel.y) / pixel_width);
}

void Relief::least_rises(int y, float share, float* out) const {
  HWY_DYNAMIC_DISPATCH(least_rise_row)(*this, box().clamp_y(y), share, out);
}

Vectors shape_normals(const Relief& relief, float step) {
  const Box& pixels = relief.box();
  const Box box{pixels.x0, pixels.y0, pixels.x1 - 1, pixels.y1 - 1};
  if (box.empty()) return {};
  Vectors normals{Plane(box), Plane(box), Plane(box)};
  for_each_strip(box, [&](int y0, int y1) {
    Plane limits = Plane::scratch(pixels.width());
    for (int y = y0; y < y1; ++y) {
      relief.least_rises(y, step, limits.row(0));
      HWY_DYNAMIC_DISPATCH(shape_normal_row)
      (relief, y, limits.row(0), VectorRow{normals[0].row(y), normals[1].row(y), normals[2].row(y)}, box.width());
    }
  });
  return normals;
}

}  // namespace limn::kernels
#endif
