#pragma once

#include "core/effects/ink/course.h"
#include "core/effects/ink/pen.h"
#include "kernels/lines/pen_line.h"

namespace limn::ink {

/// What a hand does to one stroke: it strays and presses unevenly, runs past corners, and lifts for dashes.
class Flourish {
 public:
  /// `side_of` gives the pixel of the frame whose surface a point is on. All must outlive the object.
  Flourish(const Stage& stage, const Hand& hand, const MarkSpace& space, const kernels::Stroke& stroke,
           const Course& course, std::function<kernels::Pixel(const kernels::StrokePoint&)> side_of)
      : stage_(stage), hand_(hand), space_(space), stroke_(stroke), course_(course), side_of_(std::move(side_of)) {}

  /// `line` has the stroke's points from `begin` on. Returns the lines to draw in its place.
  std::vector<kernels::PenLine> drawn(kernels::PenLine line, int begin, const Style& style);

 private:
  /// The noise at each point, evened out along the stroke.
  std::vector<kernels::Point> noise(double size, std::uint32_t seed) const;
  void sharpen(kernels::PenLine& line, int begin) const;
  void shake(kernels::PenLine& line, int begin, double wobble);
  void add_overshoots(const kernels::PenLine& line, int begin, double length, std::vector<kernels::PenLine>& out) const;
  void add_mitres(const kernels::PenLine& line, int begin, const Style& style,
                  std::vector<kernels::PenLine>& out) const;
  void add_dashes(const kernels::PenLine& line, int begin, const Style& style,
                  std::vector<kernels::PenLine>& out) const;
  /// The line's point for the stroke's point i, or null.
  const kernels::PenPoint* point_of(const kernels::PenLine& line, int begin, int i) const;
  /// A step in pixel heights, as one in pixels.
  kernels::Point in_pixels(kernels::Point step) const { return {step.x / stage_.aspect(), step.y}; }

  const Stage& stage_;
  const Hand& hand_;
  const MarkSpace& space_;
  const kernels::Stroke& stroke_;
  const Course& course_;
  std::function<kernels::Pixel(const kernels::StrokePoint&)> side_of_;
  /// Each is worked out by the first style that needs it.
  std::optional<std::vector<kernels::Corner>> corners_;
  std::vector<kernels::Point> strays_, pressures_;
};

}  // namespace limn::ink
