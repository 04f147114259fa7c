// Porter and Duff's over. A light wrap blurs what is seen of the background, and adds that to the figure alone.
#include "core/effects/effect.h"

#include "core/effects/shared/backdrop.h"
#include "kernels/color/unmix.h"
#include "kernels/filter/gaussian.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

struct OverStyle {
  double wrap_strength = 1;

  Params params() {
    return {useful({0, 4}, number("wrap-strength", wrap_strength, any_gain, "Multiplies the light that wraps."))};
  }
};

/// The selected part of the picture, with what lay behind it taken out of its edge pixels.
kernels::Rgba cut_out(const Stage& stage, const Plane& matte) {
  const Box& box = stage.canvas();
  kernels::Rgba figure;
  for (int c = 0; c < 4; ++c) {
    figure[c] = Plane(box, stage.view(matte));
    kernels::for_each_row(box, [&](int y) {
      if (c < 3) kernels::multiply(figure[c].row(y), stage.below.color[c].row(y), 1, figure[c].row(y), box.width());
    });
  }
  for (const auto& [x, y, rgb] : unmix(stage.below.color, matte)) {
    for (int c = 0; c < 3; ++c) *figure[c].at(x, y) = rgb[c] * *matte.at(x, y);
  }
  const Box& inside = matte.box();
  kernels::for_each_row(inside, [&](int y) {  // A matte may cover what the picture does not, as on a shadow catcher.
    float* alpha = figure[3].at(inside.x0, y);
    std::transform(alpha, alpha + inside.width(), stage.below.color[3].at(inside.x0, y), alpha,
                   [](float a, float b) { return std::min(a, b); });
  });
  return figure;
}

class Over final : public StyledEffect<OverStyle> {
 public:
  Params params() override {
    return {common(behind_.param("behind", "The background: a picture of any size, a sequence, or a colour.")),
            common(useful({0, 40}, number("light-wrap", wrap_, any_size,
                                          "How many pixels the background's light spills onto the figure.")))};
  }

  void check() const override {
    if (!behind_.given()) throw usage_error("over needs a background; give --behind a picture or a colour");
  }
  bool needs_selection() const override { return false; }
  void want(Needs& needs, const SelectionRequest&, bool) const override { behind_.want(needs); }

  Layer draw(const Stage& stage) const override {
    const Box box = stage.canvas();
    const auto cut = stage.selection.given() ? shared(cut_out(stage, *stage.selection.all())) : nullptr;
    const kernels::Rgba* figure = cut ? cut.get() : &stage.below.color;
    const auto seen = shared(seen_behind(stage, (*figure)[3]));
    const auto spill = shared(spill_of(stage, *seen, (*figure)[3]));
    const auto draw = [box, cut, figure, seen, spill](int y0, int y1, Brush& brush) {
      for (int y = y0; y < y1; ++y) {
        Brush::Rows rows{};
        for (int c = 0; c < 4; ++c) {
          float* draft = brush.draft(c, y);
          kernels::add_scaled((*figure)[c].row(y), (*seen)[c].row(y), 1, draft, box.width());
          if (c < 3 && !(*spill)[c].empty()) kernels::add_scaled(draft, (*spill)[c].row(y), 1, draft, box.width());
          rows[c] = draft;
        }
        brush.lay(y, nullptr, rows);
      }
    };
    return {{{.box = box, .draw = draw, .solid = true}}, Layer::Substance::filter};
  }

 private:
  /// The background, where the figure leaves it open.
  kernels::Rgba seen_behind(const Stage& stage, const Plane& alpha) const {
    const Box& box = stage.canvas();
    const auto plate = behind_.planes(stage);
    const Color color = behind_.color.value_or(Color());
    const Rgb flat = stage.working(color);
    kernels::Rgba seen{Plane(box), Plane(box), Plane(box), Plane(box)};
    kernels::for_each_row(box, [&](int y) {
      for (int c = 0; c < 4; ++c) {
        const float value = color.opacity * (c < 3 ? flat[c] : 1);
        if (plate != nullptr) kernels::hold_out((*plate)[c].row(y), alpha.row(y), seen[c].row(y), box.width());
        if (plate == nullptr) kernels::scale_and_offset(alpha.row(y), -value, value, seen[c].row(y), box.width());
      }
    });
    return seen;
  }

  /// Empty without a light wrap.
  kernels::Vectors spill_of(const Stage& stage, const kernels::Rgba& seen, const Plane& alpha) const {
    const Box& box = stage.canvas();
    const double reach = stage.pixels(wrap_);
    if (reach == 0) return {};
    Plane gain(box, 0.0f);
    const auto add = [&](const Plane& coverage, const OverStyle& values) {
      const Box& part = coverage.box();
      const auto strength = static_cast<float>(values.wrap_strength * std::min(reach, 1.0));
      kernels::for_each_row(part, [&](int y) {
        kernels::add_scaled(gain.at(part.x0, y), coverage.row(y), strength, gain.at(part.x0, y), part.width());
      });
    };
    if (!stage.selection.given()) add(alpha, own_style());
    for (const Selected& group : stage.selection.groups()) add(*group.coverage(), style_of(group));
    kernels::Vectors spill;
    for (int c = 0; c < 3; ++c) {
      const kernels::SoftImage soft = gaussian_blur(seen[c].view(), reach / 3, stage.aspect());
      Plane& light = spill[c] = soft.enlarger(box)(soft.view());
      kernels::for_each_row(box,
                            [&](int y) { kernels::multiply(light.row(y), gain.row(y), 1, light.row(y), box.width()); });
    }
    return spill;
  }

  Backdrop behind_;
  double wrap_ = 0;
};

}  // namespace

EffectType over_effect() {
  return {"over", "Lay the frame, or a selection, over a background.", "--behind sky.png --light-wrap 10",
          make_effect<Over>};
}

}  // namespace limn
