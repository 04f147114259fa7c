#include "kernels/filter/gaussian.h"

#include <cmath>
#include <optional>

#include "kernels/filter/convolve.h"
#include "kernels/image/parallel.h"
#include "kernels/image/portable_math.h"
#include "kernels/image/rows.h"

namespace limn::kernels {
namespace {

/// In pixels, across and down.
struct Sigmas {
  double x, y;

  Sigmas operator*(double factor) const { return {x * factor, y * factor}; }
};

/// The source on the coarsest grid that can carry a blur of `sigmas`.
std::optional<SoftImage> coarsen(const View& source, const Sigmas& sigmas) {
  constexpr double sigmas_per_texel = 1.75;  // Any coarser, and aliasing nears the promised error.
  const double across = std::floor(sigmas.x / sigmas_per_texel), down = std::floor(sigmas.y / sigmas_per_texel);
  if (std::min(across, down) < 1 || std::max(across, down) < 2) return std::nullopt;
  // Three texels past the border the reduced image is constant, so clamping there equals clamping the source.
  const Mapping to_pixels{{across, 1.0 * source.limits.x0}, {down, 1.0 * source.limits.y0}};
  const Mapping from_pixels = to_pixels.inverse();
  const Box padded = from_pixels.beneath(source.limits).grown(3);
  const Box region = intersect(from_pixels.beneath(source.box).grown(3), padded);
  return SoftImage{resample(source, Filter::spline, to_pixels, region), padded, from_pixels, Filter::spline};
}

/// What is left to do on the coarse grid, in its texels.
Sigmas remaining(const SoftImage& coarse, const Sigmas& sigmas) {
  constexpr double added_variance = 2.0 / 3;  // Each spline, there and back, adds a third of a squared texel.
  const auto rest = [](double texels) { return std::sqrt(texels * texels - added_variance); };
  return {rest(sigmas.x * coarse.from_pixels.x.scale), rest(sigmas.y * coarse.from_pixels.y.scale)};
}

Plane blur_plane(const View& source, const Sigmas& sigmas) {
  return convolve(source, gaussian_taps(sigmas.x), gaussian_taps(sigmas.y));
}

SoftImage blur(const View& source, const Sigmas& sigmas) {
  std::optional<SoftImage> coarse = coarsen(source, sigmas);
  if (!coarse) return {blur_plane(source, sigmas), source.limits, {}, Filter::bilinear};
  coarse->plane = blur_plane(coarse->view(), remaining(*coarse, sigmas));
  return std::move(*coarse);
}

struct Level {
  Sigmas sigmas;
  float share;
};

/// The sum of blurs, from the widest down. Of more than three, the wider ones have a coarser grid of their own.
SoftImage blur_sum(const View& source, std::vector<Level> levels) {
  std::optional<SoftImage> coarse = coarsen(source, levels.back().sigmas);
  const View base = coarse ? coarse->view() : source;
  for (Level& level : levels) level.sigmas = coarse ? remaining(*coarse, level.sigmas) : level.sigmas;
  Plane sum;
  const auto add = [&](const SoftImage& soft, float share) {
    if (sum.empty()) sum = Plane(intersect(soft.extent(), base.limits), 0.0f);
    const Box box = intersect(soft.extent(), sum.box());
    if (box.empty()) return;
    const Resampler enlarger = soft.enlarger(box);
    for_each_strip(box, [&](int y0, int y1) {
      Plane working = enlarger.scratch(), row = Plane::scratch(box.width());
      for (int y = y0; y < y1; ++y) {
        add_scaled(sum.at(box.x0, y), enlarger.read_row(soft.view(), y, working, row.row(0)), share, sum.at(box.x0, y),
                   box.width());
      }
    });
  };
  const auto narrow = levels.end() - std::min<std::ptrdiff_t>(std::ssize(levels), coarse ? 3 : 2);
  if (levels.size() > 3) add(blur_sum(base, {levels.begin(), narrow}), 1);
  for (auto level = levels.size() > 3 ? narrow : levels.begin(); level != levels.end(); ++level)
    add(blur(base, level->sigmas), level->share);
  if (!coarse) return {std::move(sum), source.limits, {}, Filter::bilinear};
  coarse->plane = std::move(sum);
  return std::move(*coarse);
}

}  // namespace

SoftImage gaussian_blur(const View& source, double sigma, double aspect) {
  assert(sigma >= 0 && aspect > 0);
  return blur(source, {sigma / aspect, sigma});
}

SoftImage bloom(const View& source, double radius, double aspect) {
  assert(radius >= 0 && aspect > 0);
  const Sigmas radii{radius / aspect, radius};
  return blur_sum(source, {{radii * (1.0 / 3), 0.4f}, {radii * (1.0 / 6), 0.35f}, {radii * (1.0 / 12), 0.25f}});
}

/// Gaussians an octave apart, with weights of sigma^(2 - falloff), add up to the power law.
SoftImage power_bloom(const View& source, double radius, double falloff, double aspect) {
  assert(radius >= 0 && aspect > 0);
  constexpr double core =
      1;  // A level fades out as its sigma nears this, so that the radius can change without a jump.
  std::vector<Level> levels;
  float total = 0;
  for (int octave = 0; octave == 0 || std::ldexp(radius / 3, -octave) > core; ++octave) {
    const double sigma = std::ldexp(radius / 3, -octave), kept = octave == 0 ? 1 : std::min(sigma / core - 1, 1.0);
    levels.push_back({{sigma / aspect, sigma}, static_cast<float>(kept * portable::pow(2, octave * (falloff - 2)))});
    total += levels.back().share;
  }
  for (Level& level : levels) level.share /= total;
  return blur_sum(source, levels);
}

}  // namespace limn::kernels
