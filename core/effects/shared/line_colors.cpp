#include "core/effects/shared/line_colors.h"

#include "kernels/image/rows.h"

namespace limn {

LineLook::LineLook(const Stage& stage, const Color& ink, const Color& paper, double paper_amount)
    : ink_{0, 0, 0, 1},
      paper_{0, 0, 0, paper.opacity},
      ink_opacity_(ink.opacity),
      paper_amount_(static_cast<float>(paper_amount)) {
  for (int c = 0; c < 3; ++c) {
    ink_[c] = stage.working(ink)[c];
    paper_[c] = stage.working(paper)[c] * paper.opacity;
  }
}

Coat LineLook::coat(const Box& box, decltype(Coat::draw) draw) const {
  if (has_paper()) return {box, std::move(draw)};
  return {box, std::move(draw), ink_, ink_opacity_};
}

void LineLook::lay(Brush& brush, int y, float* line, const float* cover, int count) const {
  if (!has_paper()) {
    if (cover != nullptr) kernels::multiply(line, cover, 1, line, count);
    return brush.lay(y, line);
  }
  // Paper and then ink are one paint, which covers what either does, in the colours of their shares.
  const kernels::RgbaRow color{brush.draft(0, y), brush.draft(1, y), brush.draft(2, y), brush.draft(3, y)};
  float* ink_share = color[3];
  kernels::scale_and_offset(line, ink_opacity_, 0, ink_share, count);
  kernels::scale_and_offset(ink_share, 1 - paper_amount_, paper_amount_, line, count);
  kernels::divide(ink_share, line, ink_share, count);
  for (int c = 0; c < 4; ++c) kernels::scale_and_offset(ink_share, ink_[c] - paper_[c], paper_[c], color[c], count);
  if (cover != nullptr) kernels::multiply(line, cover, 1, line, count);
  brush.lay(y, line, {color[0], color[1], color[2], color[3]});
}

Params LineColors::params() {
  return {
      common(number("edge-only", edge_only, zero_to_one, "How far the background replaces the picture.")),
      color("background", background, "What lies behind the lines under --edge-only."),
  };
}

}  // namespace limn
