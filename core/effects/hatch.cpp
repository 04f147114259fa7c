#include "core/effects/effect.h"

#include <numeric>

#include "core/effects/shared/backdrop.h"
#include "core/effects/shared/hand.h"
#include "core/scene/coat_sum.h"
#include "kernels/color/color.h"
#include "kernels/color/marks.h"
#include "kernels/surface/surface_marks.h"

namespace limn {
namespace {

struct HatchStyle {
  std::optional<kernels::MarkStyle> marks;
  double spacing = 6, angle = 45, wobble = 0;
  Color color{};
  std::vector<double> levels{0, 1};

  Params params() {
    Param range = numbers("levels", "BLACK,WHITE", levels, 2, {-100, 100},
                          "The tones, as displayed, that get all ink and none. With BLACK below 0, some paper always "
                          "shows.");
    range.set = [this, set = range.set](const std::string& given, const std::string& folder) {
      set(given, folder);
      if (std::abs(levels[1] - levels[0]) < 1e-6) throw usage_error("the two tones are the same");
    };
    range.useful = {-1, 1};
    return {common(choice("style", marks, {"lines", "cross", "dots"}, "The kind of marks. Default: lines.")),
            common(useful({2, 24}, number("spacing", spacing, {2, limits::effect_size}, "Pixels from mark to mark."))),
            common(useful({0, 180}, number("angle", angle, any_angle, "The marks' slant, in degrees."))),
            common(limn::color("color", color, "The marks' colour.")),
            range,
            useful({0, 4}, number("wobble", wobble, {0, 100}, "How many pixels a mark may stray."))};
  }
};

/// Makes the rows of one style's marks, for one task.
class Hatcher {
 public:
  Hatcher(const Stage& stage, const HatchStyle& style, const Hand& hand, const MarkSpace& space, const Box& box)
      : stage_(stage), style_(style), hand_(hand), space_(space), box_(box), rows_(Plane::scratch(box.width(), 8)) {
    std::iota(rows_.row(columns), rows_.row(columns) + box.width(), 0.0f);
  }

  /// Valid until the next call.
  float* ink_of(int y) {
    find_share(y);
    place(y);
    draw(rows_.row(ink));
    if (!space_.position().empty()) mix_in_coarser();
    hand_.add_grain(stage_, box_.x0, y, {rows_.row(ink), static_cast<std::size_t>(width_)});
    kernels::multiply(rows_.row(ink), stage_.below.color[3].at(box_.x0, y), 1, rows_.row(ink), width_);
    return rows_.row(ink);
  }

 private:
  enum Row { columns, share, across, along, pixel, coarser, ink, spare };

  void find_share(int y) {
    float* out = rows_.row(share);
    luminance_row(stage_.below.color, box_.x0, y, out, width_);
    kernels::divide(out, stage_.below.color[3].at(box_.x0, y), out, width_);
    if (stage_.below.encoding.space.is_linear()) kernels::encode_srgb(out, width_);
    const double span = style_.levels[1] - style_.levels[0];
    constexpr double rounding = 1e-5;  // White must get no ink at all.
    kernels::scale_and_offset(out, static_cast<float>(-(1 + 2 * rounding) / span),
                              static_cast<float>(style_.levels[1] * (1 + 2 * rounding) / span - rounding), out, width_);
    kernels::saturate_row(out, out, width_);
  }

  /// Pixels x0..x1-1, measured from the origin.
  void place_on_screen(int x0, int x1, int y, kernels::Point origin) {
    const kernels::Point start{(box_.x0 - origin.x) * stage_.aspect(), y - origin.y};
    const int skip = x0 - box_.x0;
    for (const auto& [row, way] : {std::pair{across, kernels::across(way_)}, {along, way_}}) {
      kernels::scale_and_offset(rows_.row(columns) + skip, static_cast<float>(way.x * stage_.aspect() / spacing_),
                                static_cast<float>(dot(start, way) / spacing_), rows_.row(row) + skip, x1 - x0);
    }
  }

  void place(int y) {
    place_on_screen(box_.x0, box_.x1, y, space_.origin(0));
    std::fill_n(rows_.row(pixel), width_, static_cast<float>(std::max(stage_.aspect(), 1.0) / spacing_));
    for (const IdPass::Run& run : main_objects(space_.objects(), y)) {
      const int x0 = std::max(run.x0, box_.x0), x1 = std::min(run.x1, box_.x1);
      if (x0 < x1) place_on_screen(x0, x1, y, space_.origin(run.id));
    }
    const std::vector<const Plane*>& position = space_.position();
    if (position.empty()) return;
    std::fill_n(rows_.row(coarser), width_, 0.0f);
    place_on_surface({position[0], position[1], position[2]}, box_.x0, y, way_, static_cast<float>(spacing_),
                     {rows_.row(across), rows_.row(along), rows_.row(pixel), rows_.row(coarser)}, width_);
  }

  void draw(float* out) {
    const kernels::MarkHand hand{static_cast<float>(style_.wobble / style_.spacing), static_cast<float>(hand_.grain),
                                 hand_.seed_at(stage_)};
    draw_marks(style_.marks.value_or(kernels::MarkStyle::lines),
               {rows_.row(across), rows_.row(along), rows_.row(pixel)}, hand, rows_.row(share), out, width_);
  }

  void mix_in_coarser() {
    for (const Row row : {across, along, pixel})
      kernels::scale_and_offset(rows_.row(row), 0.5f, 0, rows_.row(row), width_);
    draw(rows_.row(spare));
    kernels::hold_out(rows_.row(ink), rows_.row(coarser), rows_.row(ink), width_);
    kernels::add_product(rows_.row(spare), rows_.row(coarser), 1, rows_.row(ink), width_);
  }

  const Stage& stage_;
  const HatchStyle& style_;
  const Hand& hand_;
  const MarkSpace& space_;
  Box box_;
  Plane rows_;
  int width_ = box_.width();
  double spacing_ = stage_.pixels(style_.spacing);
  kernels::Point way_ = toward(style_.angle);
};

class Hatch final : public StyledEffect<HatchStyle> {
 public:
  Hatch() { hand_.anchor = MarkAnchor::screen; }

  Params params() override {
    Params all{common(paper_.param("background", "Draw on this paper, a colour or a picture, in place of the frame."))};
    add_group(all, "", hand_.params("screen"));
    return all;
  }

  bool needs_selection() const override { return false; }

  void want(Needs& needs, const SelectionRequest&, bool) const override {
    paper_.want(needs);
    hand_.want(needs);
  }

  Layer draw(const Stage& stage) const override {
    const auto space = shared(MarkSpace(stage, hand_.anchor));
    Layer layer{.coats = {}, .is_faded = true};
    if (!stage.selection.given()) layer.coats.push_back(marks(stage, space, nullptr, own_style()));
    for (const Selected& group : stage.selection.groups())
      layer.coats.push_back(marks(stage, space, group.coverage(), style_of(group)));
    if (!paper_.given()) return layer;
    const auto groups = shared(std::move(layer.coats));
    const Coat sum = sum_of(*groups, stage.canvas(), 1);
    const auto rows = [groups, sum](int y0, int y1, Brush& brush) { sum.draw(y0, y1, brush); };
    layer.coats = {paper_.coat(stage), groups->size() == 1 ? groups->front() : Coat{sum.box, rows}};
    layer.coats.back().stacked = true;
    return layer;
  }

 private:
  Coat marks(const Stage& stage, const std::shared_ptr<const MarkSpace>& space, const Matte& only,
             const HatchStyle& values) const {
    const Box box = only ? only->box() : stage.canvas();
    const auto rows = [this, &stage, space, only, values, box](int y0, int y1, Brush& brush) {
      Hatcher hatcher(stage, values, hand_, *space, box);
      for (int y = y0; y < y1; ++y) {
        float* ink = hatcher.ink_of(y);
        for (const Matte& factor : {only, stage.fade}) {
          if (factor) kernels::multiply(ink, factor->at(box.x0, y), 1, ink, box.width());
        }
        brush.lay(y, ink);
      }
    };
    const Rgb rgb = stage.working(values.color);
    return {box, rows, {rgb[0], rgb[1], rgb[2], 1}, values.color.opacity};
  }

  Backdrop paper_;
  Hand hand_;
};

}  // namespace

EffectType hatch_effect() {
  return {"hatch", "Turn tone into lines, cross-hatching or dots.", "--style cross --spacing 6 --background '#fff'",
          make_effect<Hatch>};
}

}  // namespace limn
