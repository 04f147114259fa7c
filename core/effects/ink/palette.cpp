#include "core/effects/ink/palette.h"

#include <cmath>

#include "core/effects/ink/sources.h"
#include "kernels/image/rows.h"

namespace limn::ink {
namespace {

/// An edge's own pixels are mixed with what lies behind, so colour is taken this many pixels inside it, and a sigma
/// more.
constexpr double inset = 1.5;
/// Along the line, in pixels to each side: evens out a render's noise.
constexpr double smoothing_reach = 3;

Rgb color_beside(const Stage& stage, const kernels::StrokePoint& point, kernels::Point outward) {
  const double inside = inset + point.softness;
  const int x = stage.canvas().clamp_x(static_cast<int>(std::lround(point.at.x - outward.x * inside / stage.aspect())));
  const int y = stage.canvas().clamp_y(static_cast<int>(std::lround(point.at.y - outward.y * inside)));
  const kernels::Rgba& source = stage.scene.albedo ? *stage.scene.albedo : stage.below.color;
  const float alpha = stage.below.is_straight() ? 1 : *stage.below.color[3].at(x, y);
  Rgb color;
  for (int c = 0; c < 3; ++c) color[c] = std::max(stage.view(source[c]).value(x, y) / (alpha > 0 ? alpha : 1), 0.0f);
  const float brightest = std::max(std::ranges::max(color), 1.0f);  // A lamp's line has its hue, and does not shine.
  for (float& channel : color) channel /= brightest;
  return color;
}

}  // namespace

std::vector<Rgb> surface_colors(const Stage& stage, const kernels::Stroke& stroke, const Course& course,
                                double brightness) {
  const int reach = course.points_in(smoothing_reach), count = course.size();
  const std::vector<kernels::Point> outwards = course.outwards();
  std::vector<Rgb> colors(count);
  for (int i = 0; i < count; ++i) colors[i] = color_beside(stage, stroke.points[i], outwards[i]);
  std::vector<float> rows(3 * colors.size());
  const RgbRow means{&rows[0], &rows[colors.size()], &rows[2 * colors.size()]};
  for (int c = 0; c < 3; ++c) {
    for (int i = 0; i < count; ++i)
      means[c][i] = static_cast<float>(course.mean(i, reach, [&](int j) { return colors[j][c]; }));
  }
  convert(stage.below.encoding.space, ColorSpace::srgb(), means, count);
  for (float* row : means) kernels::scale_and_offset(row, static_cast<float>(brightness), 0, row, count);
  convert(ColorSpace::srgb(), stage.below.encoding.space, means, count);
  for (int i = 0; i < count; ++i) colors[i] = {means[0][i], means[1][i], means[2][i]};
  return colors;
}

Color source_color(kernels::LineKind kind) {
  // Okabe and Ito's colours, which the colour-blind can tell apart, in the order of LineKind.
  constexpr std::array codes{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000", "#56b4e9"};
  return parse_color(codes[index_of(kind)]);
}

}  // namespace limn::ink
