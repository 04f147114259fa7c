#include "core/effects/effect.h"

#include "core/effects/shade/lighting.h"
#include "core/effects/shared/screen.h"
#include "kernels/color/tones.h"
#include "kernels/image/rows.h"
#include "kernels/image/sample.h"

namespace limn {
namespace {

constexpr int most_tones = 16;

struct ShadeStyle {
  int tones = 2;
  std::vector<double> thresholds;
  double softness = 0;
  Color shadow{{0.48f, 0.44f, 0.6f}}, lit{{1, 1, 1}};

  Params params() {
    Param count = common(useful({2, 6}, whole_number("tones", tones, {2, most_tones}, "How many flat tones.")));
    count.set = [this, set = count.set](const std::string& given, const std::string& folder) {
      set(given, folder);
      if (std::ssize(thresholds) + 1 != tones) thresholds.clear();
    };
    Param borders{"thresholds",
                  "Where each tone gives way to the next, from 0 in shadow to 1 in full light. There is one tone more "
                  "than there are of these. Default: evenly spaced.",
                  Param::Kind::value, "A,B...", [this](const std::string& given, const std::string&) {
                    thresholds = parse_numbers(given, zero_to_one);
                    if (std::ssize(thresholds) >= most_tones)
                      throw usage_error("there are at most {} tones", most_tones);
                  }};
    borders.holds = Param::Holds::numbers;
    borders.valid = zero_to_one;
    return {
        count, common(borders),
        useful({0, 0.5}, number("softness", softness, zero_to_one, "How much of that range a border spreads over.")),
        common(color("shadow-color", shadow, "Multiplies the surface's colour in the darkest tone.")),
        color("lit-color", lit, "Multiplies it in the lightest.")};
  }

  std::vector<float> borders() const {
    std::vector<float> all(thresholds.begin(), thresholds.end());
    for (int i = 1; i < tones && thresholds.empty(); ++i) all.push_back(static_cast<float>(1.0 * i / tones));
    return all;
  }
};

Coat tone_coat(const Stage& stage, const std::shared_ptr<const shade::Lighting>& lighting, const Matte& only,
               const ShadeStyle& style) {
  const Box box = only ? only->box() : stage.canvas();
  const auto tint = [&](const Color& color) {
    Rgb rgb = stage.working(color);
    for (float& channel : rgb) channel = 1 + (channel - 1) * color.opacity;
    return rgb;
  };
  const auto draw = [=, &stage, shadow = tint(style.shadow), lit = tint(style.lit), borders = style.borders(),
                     softness = static_cast<float>(style.softness)](int y0, int y1, Brush& brush) {
    const int width = box.width();
    Plane rows = Plane::scratch(width + 2, 2);
    float *tone = rows.row(0), *spare = rows.row(1);
    for (int y = y0; y < y1; ++y) {
      const auto light = [&](int row) { return lighting->light.at(box.x0, stage.canvas().clamp_y(row)); };
      copy_row(lighting->light.view(), box.x0 - 1, box.x1 + 1, y, spare);
      kernels::flat_tones({light(y - 1), spare + 1, light(y + 1)}, borders, softness, tone, width);
      Brush::Rows color{nullptr, nullptr, nullptr, stage.below.color[3].at(box.x0, y)};
      for (int c = 0; c < 3; ++c) {
        float* draft = brush.draft(c, y);
        kernels::scale_and_offset(tone, lit[c] - shadow[c], shadow[c], draft, width);
        kernels::multiply(draft, lighting->color(c).at(box.x0, y), 1, draft, width);
        kernels::multiply(draft, lighting->gain.at(box.x0, y), 1, draft, width);
        color[c] = draft;
      }
      const float* amount = lighting->amount.at(box.x0, y);
      if (only) kernels::multiply(amount, only->row(y), 1, spare, width);
      brush.lay(y, only ? spare : amount, color);
    }
  };
  return {box, draw};
}

class Shade final : public StyledEffect<ShadeStyle> {
 public:
  Params params() override { return light_.params(); }
  void check() const override { light_.check(); }
  bool needs_selection() const override { return false; }
  void want(Needs& needs, const SelectionRequest&, bool) const override { light_.want(needs); }

  Layer draw(const Stage& stage) const override {
    const auto lighting = shared(find_lighting(stage, light_));
    Layer layer{{}, Layer::Substance::filter};
    if (!stage.selection.given()) layer.coats.push_back(tone_coat(stage, lighting, nullptr, own_style()));
    for (const Selected& group : stage.selection.groups())
      layer.coats.push_back(tone_coat(stage, lighting, group.coverage(), style_of(group)));
    return layer;
  }

 private:
  shade::LightOptions light_;
};

}  // namespace

EffectType shade_effect() {
  return {"shade", "Turn light and shadow into flat tones, as on a cel.", "--tones 2", make_effect<Shade>};
}

}  // namespace limn
