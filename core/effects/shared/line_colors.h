#pragma once

#include "core/effects/effect.h"

namespace limn {

/// Ink on paper, for `sobel` and `edges`.
class LineLook {
 public:
  /// `paper_amount` is how far the paper replaces the picture.
  LineLook(const Stage& stage, const Color& ink, const Color& paper, double paper_amount);

  bool has_paper() const { return paper_amount_ > 0; }
  /// A coat whose `draw` is to call lay() for each row.
  Coat coat(const Box& box, decltype(Coat::draw) draw) const;
  /// The paper, then the ink by `line`; both only as far as `cover`, which may be null. Overwrites `line`.
  void lay(Brush& brush, int y, float* line, const float* cover, int count) const;

 private:
  std::array<float, 4> ink_, paper_;  ///< The ink is opaque, and the paper premultiplied.
  float ink_opacity_, paper_amount_;
};

/// The colour flags that `sobel` and `edges` share.
struct LineColors {
  double edge_only = 0;
  Color background{{1, 1, 1}};

  static ColorStyle default_style() { return {Color{}, "The lines' colour."}; }
  Params params();
  LineLook look(const Stage& stage, const ColorStyle& style) const {
    return {stage, *style.color, background, edge_only};
  }
};

}  // namespace limn
