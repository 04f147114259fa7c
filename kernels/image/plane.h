#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <utility>

#include "kernels/image/box.h"
#include "kernels/image/pool.h"

namespace limn::kernels {

/// Read-only access to a plane as an endless image: coordinates are clamped to `limits`, and what then falls
/// outside `box` is zero. That is how a small matte stands for a whole frame.
struct View {
  const float* origin = nullptr;  ///< The pixel (box.x0, box.y0).
  std::ptrdiff_t stride = 0;
  Box box, limits;

  /// (x, y) must lie in `box`.
  const float* at(int x, int y) const {
    assert(box.contains(x, y));
    return origin + (y - box.y0) * stride + (x - box.x0);
  }
  [[gnu::always_inline]] float value(int x, int y) const {
    x = limits.clamp_x(x);
    y = limits.clamp_y(y);
    return box.contains(x, y) ? *at(x, y) : 0.0f;
  }
  View cropped(const Box& region) const;
};

/// One channel of floats over a box. Rows are 64-byte aligned, and each is followed by `slack` spare floats.
class Plane {
 public:
  static constexpr int slack = 16;

  Plane() = default;
  /// The pixels are uninitialised.
  explicit Plane(const Box& box);
  Plane(const Box& box, float value);
  /// A copy of the view's endless image over `box`.
  Plane(const Box& box, const View& source);
  /// What is moved from is empty.
  Plane(Plane&& other) noexcept { *this = std::move(other); }
  Plane& operator=(Plane&& other) noexcept;
  /// Working rows for one task, addressed by row(0..count-1).
  static Plane scratch(int length, int count = 1) { return Plane(Box{0, 0, length, count}); }

  const Box& box() const { return box_; }
  bool empty() const { return box_.empty(); }
  std::ptrdiff_t stride() const { return stride_; }
  float* row(int y) { return const_cast<float*>(std::as_const(*this).row(y)); }
  const float* row(int y) const {
    assert(box_.has_row(y));
    return origin_ + (y - box_.y0) * stride_;
  }
  float* at(int x, int y) { return row(y) + (x - box_.x0); }
  const float* at(int x, int y) const { return row(y) + (x - box_.x0); }
  /// The closest pixel's value. The plane is not empty.
  [[gnu::always_inline]] float clamped(int x, int y) const { return *at(box_.clamp_x(x), box_.clamp_y(y)); }
  View view(const Box& limits) const { return {origin_, stride_, box_, limits}; }
  View view() const { return view(box_); }
  Plane copy() const { return {box_, view()}; }

 private:
  Box box_;
  std::ptrdiff_t stride_ = 0;
  Block memory_;
  float* origin_ = nullptr;
};

using Rgba = std::array<Plane, 4>;
using RgbaRow = std::array<float*, 4>;
using Vectors = std::array<Plane, 3>;

inline RgbaRow at(Rgba& image, int x, int y) {
  return {image[0].at(x, y), image[1].at(x, y), image[2].at(x, y), image[3].at(x, y)};
}

/// Whether every pixel has the same value.
bool is_uniform(const Plane& plane);
/// The smallest box that holds every pixel other than zero.
Box nonzero_bounds(const Plane& plane);

}  // namespace limn::kernels
