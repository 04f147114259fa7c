#include "core/effects/effect.h"

#include "core/effects/shared/line_colors.h"
#include "kernels/filter/convolve.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/lines/edges.h"

namespace limn {
namespace {

Plane luminance_of(const kernels::Rgba& color, const Box& region) {
  Plane luminance(region);
  kernels::for_each_row(region, [&](int y) {
    const int x = region.x0;
    const kernels::WeightedRow terms[] = {
        {color[0].at(x, y), 0.2125f}, {color[1].at(x, y), 0.7154f}, {color[2].at(x, y), 0.0721f}};
    weighted_sum(terms, luminance.row(y), region.width());
  });
  return luminance;
}

std::array<kernels::Taps, 3> three_taps(double step) {
  return {kernels::bilinear_taps(-step), kernels::bilinear_taps(0), kernels::bilinear_taps(step)};
}

class Sobel final : public StyledEffect<ColorStyle> {
 public:
  Sobel() : StyledEffect(LineColors::default_style()) {}

  Params params() override {
    Params all = colors_.params();
    all.insert(all.begin(),
               common(useful({0, 8}, number("size", size_, any_size, "Pixels between taps; may be fractional."))));
    all.push_back(source("source", source_, "Find the edges in this pass. Albedo gives lines free of shadows."));
    return all;
  }

  bool needs_selection() const override { return false; }

  void want(Needs& needs, const SelectionRequest&, bool) const override {
    if (source_) needs.data.push_back(*source_);
  }

  Layer draw(const Stage& stage) const override {
    const double size = std::max(stage.pixels(size_), stage.pixels_across(size_));
    const Box region = stage.selection.given() ? stage.selection.all()->box() : stage.canvas();
    const auto luminance = shared(luminance_of(source_ ? *stage.scene.data.at(*source_) : stage.below.color,
                                               intersect(region.grown(static_cast<int>(size) + 1), stage.canvas())));
    Layer layer;
    if (!stage.selection.given()) {
      layer.coats.push_back(lines(stage, luminance, nullptr, own_style()));
      layer.fade = stage.fade_within(static_cast<int>(size) + 1);
    }
    for (const Selected& group : stage.selection.groups())
      layer.coats.push_back(lines(stage, luminance, group.coverage(), style_of(group)));
    return layer;
  }

 private:
  Coat lines(const Stage& stage, const Matte& luminance, const Matte& cover, const ColorStyle& group) const {
    const Box box = cover ? cover->box() : stage.canvas();
    const std::array across = three_taps(stage.pixels_across(size_)), down = three_taps(stage.pixels(size_));
    const int pad = (kernels::reach(across[0]) / Plane::slack + 1) * Plane::slack, width = box.width();
    const LineLook look = colors_.look(stage, group);
    return look.coat(box, [=, &stage](int y0, int y1, Brush& brush) {
      Plane scratch = Plane::scratch(width + 2 * pad, 10);
      float* line = scratch.row(9);
      for (int y = y0; y < y1; ++y) {
        kernels::NineTaps nine{};
        for (int row = 0; row < 3; ++row) {
          float* padded = scratch.row(3 * row + 1);
          filter_down(stage.view(*luminance), down[row], box.x0 - pad, box.x1 + pad, y, padded);
          for (int column = 0; column < 3; ++column) {
            const bool whole = across[column].size() == 1;
            if (!whole) filter_across(padded + pad, across[column], scratch.row(3 * row + column), width);
            nine[row][column] = whole ? padded + pad + across[column][0].offset : scratch.row(3 * row + column);
          }
        }
        kernels::sobel_row(nine, stage.exact, line, width);
        look.lay(brush, y, line, cover ? cover->row(y) : nullptr, width);
      }
    });
  }

  double size_ = 1;
  LineColors colors_;
  std::optional<Source> source_;
};

}  // namespace

EffectType sobel_effect() {
  return {"sobel", "Draw lines where brightness changes.", "--size 1.5", make_effect<Sobel>};
}

}  // namespace limn
