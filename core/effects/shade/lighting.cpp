// A matte surface shows its albedo times the light on it. The light comes from a pass, from the normals, or from
// dividing the picture by the albedo, and is measured against the frame's own shadows and full light, so that exposure
// does not matter. Whatever that product cannot explain (the sky, glass, an emitter) is left as it is.
#include "core/effects/shade/lighting.h"

#include <numeric>

#include "core/effects/shade/guess.h"
#include "core/effects/shared/screen.h"
#include "kernels/color/blend.h"
#include "kernels/color/tones.h"
#include "kernels/filter/convolve.h"
#include "kernels/filter/cross_bilateral.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn::shade {
namespace {

/// How much of each pixel is a matte surface.
Plane coverage_of(const Stage& stage, const Plane& albedo) {
  const Box& box = stage.canvas();
  const int width = box.width();
  const Depth* depth = stage.scene.depth.get();
  Plane surface = by_rows(box, [&](int y, float* out) {
    kernels::find_matte_surface(albedo.row(y), depth != nullptr ? depth->z.row(y) : nullptr, kernels::background_depth,
                                out, width);
  });
  const Plane bare =
      by_rows(box, [&](int y, float* out) { kernels::scale_and_offset(surface.row(y), -1, 1, out, width); });
  const Plane bare_near = dilate(bare.view(), 1), most_near = dilate(albedo.view(), 1);
  Plane coverage = by_rows(box, [&](int y, float* out) {
    kernels::scale_and_offset(bare_near.row(y), -1, 1, out, width);
    kernels::surface_coverage(surface.row(y), out, albedo.row(y), most_near.row(y), out, width);
  });
  if (depth == nullptr || depth->speckled.empty()) return coverage;
  // Amid speckle, a pixel's one sample of depth hits the sky by chance, so the share of those around it counts.
  const kernels::Taps taps = kernels::gaussian_taps(kernels::sigma_of_a_vote);
  Plane hits = convolve(surface.view(), taps, taps);
  kernels::for_each_row(box, [&](int y) {
    float* is_matte = surface.row(y);
    kernels::find_matte_surface(albedo.row(y), nullptr, 0, is_matte, width);
    kernels::multiply(hits.row(y), is_matte, 1, hits.row(y), width);
    kernels::paint({coverage.row(y)}, {{hits.row(y)}}, depth->speckled.row(y), 1, width);
  });
  return coverage;
}

/// The light in the frame's shadows, and where it is fully lit. Each is a mean over a wide range of ranks, which moves
/// little from frame to frame, and leaves out emitters and crevices.
Range levels_of(const Stage& stage, const Plane& light, const Plane& coverage) {
  const Box box = intersect(stage.scene.display, stage.canvas());
  const int stride = 1 + static_cast<int>(std::sqrt(static_cast<double>(box.area()) / 20'000));
  std::vector<float> samples;
  for (int y = box.y0; y < box.y1; y += stride) {
    for (int x = box.x0; x < box.x1; x += stride) {
      if (*coverage.at(x, y) > 0.99f) samples.push_back(std::clamp(*light.at(x, y), 0.0f, 1e9f));
    }
  }
  if (samples.empty()) return {0, 1};
  std::ranges::sort(samples);
  const auto mean = [&](int from, int to) {
    const std::ptrdiff_t first = std::ssize(samples) * from / 100, last = std::ssize(samples) * to / 100 + 1;
    return std::accumulate(samples.begin() + first, samples.begin() + last, 0.0) / static_cast<double>(last - first);
  };
  constexpr double least_contrast = 0.6;  // An evenly lit frame has no shadows to find.
  const double full = std::max(mean(60, 95), 1e-9);
  return {std::min(mean(5, 25), least_contrast * full), full};
}

/// Half Lambert: 0.5 where the light grazes the surface.
Plane own_light(const Stage& stage, const LightOptions& options) {
  const kernels::Point aside = toward(options.angle.value_or(135)), tilt = toward(options.elevation.value_or(35));
  const std::array in_view{aside.x * tilt.x, -aside.y * tilt.x, -tilt.y};
  const Rotation to_view = stage.scene.normals_to_view("--light-angle");
  Rotation to_light{};
  for (int i = 0; i < 9; ++i) to_light[i % 3] += in_view[i / 3] * to_view[i];
  const Box& box = stage.canvas();
  return by_rows(box, [&](int y, float* out) {
    turn_normals(stage.scene.normals->xyz, to_light, 0, 0.5, box.x0, y, out, box.width());
    kernels::scale_and_offset(out, 1, 0.5f, out, box.width());
  });
}

}  // namespace

Params LightOptions::params() {
  return {useful({0, 6}, number("smooth", smooth, {0, 200},
                                "Evens out the light over this many pixels, which clears noise and small shapes.")),
          common(useful({0, 360}, number("light-angle", angle, any_angle,
                                         "Light the normals from here, in degrees: 0 is right and 90 is above. "
                                         "Default: the render's own light."))),
          useful({-90, 90}, number("light-elevation", elevation, {-90, 90},
                                   "That light's degrees toward the viewer: 0 is from the side. Default: 35.")),
          source("light", pass, "A pass of light alone. Default: the diffuse pass, else the picture over the albedo."),
          numbers("light-range", "DARK,FULL", range, 2, any_gain,
                  "The light in shadow and in full light, to hold them for a shot. Default: measured on each frame.")};
}

void LightOptions::check() const {
  if (pass && is_own()) throw usage_error("--light names a pass, and --light-angle makes a light of its own; drop one");
  if (!range.empty() && range[1] < range[0] + 1e-6) throw usage_error("--light-range: FULL must be more than DARK");
}

void LightOptions::want(Needs& needs) const {
  for (const Pass helpful : {Pass::albedo, Pass::depth}) needs.use(helpful);
  for (const Pass helpful : {Pass::objects, Pass::normals}) needs.stand_ins.emplace(Pass::albedo, helpful);
  if (pass) needs.plates.push_back(*pass);
  if (!pass && !is_own()) needs.use(Pass::diffuse);
  if (is_own()) needs.require(Pass::normals, "--light-angle");
  needs.view_rotation = needs.view_rotation || is_own();
}

Lighting find_lighting(const Stage& stage, const LightOptions& options) {
  const Scene& scene = stage.scene;
  const Box& box = stage.canvas();
  const int width = box.width();
  Lighting found{};
  for (int c = 0; c < 3 && scene.albedo; ++c) found.albedo[c] = &(*scene.albedo)[c];
  Guess guess = scene.albedo ? Guess() : guess_surfaces(stage);
  found.guessed = std::move(guess.albedo);
  Plane albedo = scene.albedo ? luminance_of(*scene.albedo) : luminance_of(found.guessed);
  Plane coverage = scene.albedo ? coverage_of(stage, albedo) : std::move(guess.is_matte);
  Plane brightness = scene.albedo ? luminance_of(stage.below.color) : std::move(guess.brightness);
  Plane light = by_rows(box, [&](int y, float* out) { kernels::divide(brightness.row(y), albedo.row(y), out, width); });
  // Over a guessed albedo, the light is 1 on each paint's lit side, whatever the frame holds.
  constexpr Range of_guess{0.1, 1};
  const Range seen = scene.albedo ? levels_of(stage, light, coverage) : of_guess;

  const kernels::Rgba* pass = options.pass ? scene.plates.at({*options.pass, false}).get() : scene.diffuse.get();
  Range levels = options.is_own() ? Range{0, 1} : seen;
  if (options.is_own()) light = own_light(stage, options);
  if (pass != nullptr) light = luminance_of(*pass);
  if (pass != nullptr) levels = levels_of(stage, light, coverage);
  if (!options.range.empty()) levels = {options.range[0], options.range[1]};
  // A range that is given holds the brightness too, if it is in the picture's own terms.
  const auto full = static_cast<float>(pass != nullptr || options.is_own() ? seen.max : levels.max);

  found.gain = Plane(box);
  kernels::for_each_row(box, [&](int y) {
    float *covered = coverage.row(y), *amount = brightness.row(y), *gain = found.gain.row(y);
    const float* alpha = stage.below.color[3].row(y);
    kernels::normalise_light(light.row(y), static_cast<float>(levels.min), static_cast<float>(levels.max), light.row(y),
                             width);
    if (scene.albedo) {
      kernels::reflected_share(amount, albedo.row(y), full, amount, width);
      kernels::divide(covered, alpha, gain, width);  // An edge against transparency has nothing behind it to keep.
      kernels::saturate_row(gain, gain, width);
      for (int twice = 0; twice < 2; ++twice) kernels::multiply(amount, gain, 1, amount, width);
      kernels::divide(alpha, covered, gain, width);
    } else {  // With nothing to compare it with, an emitter is what is brighter than white.
      kernels::scale_and_offset(amount, -2, 3, amount, width);
      kernels::saturate_row(amount, amount, width);
      kernels::multiply(amount, covered, 1, amount, width);
      std::copy_n(alpha, width, gain);
    }
    kernels::scale_and_offset(gain, full, 0, gain, width);
    // The light on a pixel that is partly something else is not to be trusted.
    for (int twice = 0; twice < 3; ++twice) kernels::multiply(covered, covered, 1, covered, width);
    kernels::square_root(albedo.row(y), albedo.row(y), width);
  });
  found.amount = std::move(brightness);
  found.light = cross_bilateral(std::move(light), albedo, coverage, stage.pixels_across(options.smooth),
                                stage.pixels(options.smooth));
  return found;
}

}  // namespace limn::shade
