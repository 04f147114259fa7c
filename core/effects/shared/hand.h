#pragma once

#include "core/effects/shared/screen.h"

namespace limn {

/// What marks move with.
enum class MarkAnchor { screen, object, surface };

/// The chance in a drawing: which noise, how often it changes, and what it is fixed to.
struct Hand {
  std::optional<MarkAnchor> anchor;  ///< If not given, the surface where the passes allow, and else the object.
  double grain = 0;
  int seed = 0, redraw = 0;

  /// `usual` ends the help of --anchor.
  Params params(std::string_view usual);
  /// The passes that the anchor takes.
  void want(Needs& needs) const;
  /// The noise of that frame. A few numbers after it are free for the same drawing to use.
  std::uint32_t seed_at(const Stage& stage) const;
  /// Roughens a row of ink that starts at (x, y). The grain is the paper's, and so is fixed to the screen.
  void add_grain(const Stage& stage, int x, int y, std::span<float> ink) const;
};

/// Coordinates that stay with what a pixel shows.
class MarkSpace {
 public:
  /// The scene has what Hand::want asks for. Throws a file Error if the anchor is the surface, and nothing fixes that.
  MarkSpace(const Stage& stage, std::optional<MarkAnchor> anchor);

  /// Each pixel's place in the world, or on its object, and 0 in the sky. Empty unless marks are fixed to the surface.
  const std::vector<const Plane*>& position() const { return position_; }
  /// Otherwise, marks are measured from the centroid of each pixel's main object, or else from the frame's corner.
  const IdPass* objects() const { return objects_; }
  kernels::Point origin(Id object) const;
  /// Two independent noises, from -1 to 1, that change over about `size` pixels. `at` is on the surface that the pixel
  /// `on` shows.
  kernels::Point noise(kernels::Point at, kernels::Pixel on, double size, std::uint32_t seed) const;

 private:
  void place_by_depth();
  void measure_pixels();
  void find_centroids();
  double distance(kernels::Pixel pixel) const;

  const Stage& stage_;
  std::shared_ptr<kernels::Vectors> from_depth_;
  std::vector<const Plane*> position_;
  double pixel_size_ = 1;  ///< In the position's units, at a distance() of 1.
  const IdPass* objects_ = nullptr;
  std::map<Id, kernels::Point> centroids_;
};

}  // namespace limn
