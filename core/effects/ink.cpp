#include "core/effects/effect.h"

#include <deque>

#include "core/effects/ink/drawing.h"
#include "core/effects/ink/steadying.h"
#include "core/effects/ink/svg.h"
#include "core/effects/shared/backdrop.h"
#include "kernels/lines/line_raster.h"

namespace limn {
namespace {

/// A line's soft edge lets some of the picture through, and of a lamp a little is enough to burn the line away. So
/// where the picture is brighter than white, the line covers as much more as leaves what it would leave of white.
void cover_glare(const kernels::Rgba& picture, int x, int y, const float* alpha, std::span<float> out) {
  constexpr float holding = 0.25f;  // A fainter trace of ink does less, so that nothing jumps.
  const float *red = picture[0].at(x, y), *green = picture[1].at(x, y), *blue = picture[2].at(x, y);
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = alpha[i];
    if (alpha[i] == 0) continue;
    const float brightest = std::max({red[i], green[i], blue[i]});
    if (brightest > 1) out[i] += (1 - alpha[i]) * std::min(alpha[i] / holding, 1.0f) * (1 - 1 / brightest);
  }
}

Coat line_coat(const Stage& stage, std::vector<ink::LabelledLine> drawing, const Hand& hand, bool on_paper) {
  std::vector<kernels::PenLine> lines;
  lines.reserve(drawing.size());
  for (ink::LabelledLine& labelled : drawing) lines.push_back(std::move(labelled.line));
  const auto raster = shared(kernels::LineRaster(std::move(lines), stage.canvas(), stage.aspect()));
  const auto draw = [=, &stage, &hand](int y0, int y1, Brush& brush) {
    std::vector<float> amount(raster->box().width());
    raster->draw(y0, y1, [&](int y, const float* alpha, const std::array<const float*, 3>& color) {
      if (!on_paper) cover_glare(stage.below.color, raster->box().x0, y, alpha, amount);
      if (on_paper) std::copy_n(alpha, amount.size(), amount.begin());
      hand.add_grain(stage, raster->box().x0, y, amount);
      brush.lay(y, amount.data(), {color[0], color[1], color[2], nullptr});
    });
  };
  const Rgb gains = raster->flat_color().value_or(Rgb{1, 1, 1});
  return {.box = raster->box(), .draw = draw, .gains = {gains[0], gains[1], gains[2], 1}, .stacked = true};
}

class Ink final : public StyledEffect<ink::Style> {
 public:
  Params params() override {
    Params all{
        common(ink::sources_param(sources_)),
        useful({0, 360}, number("light-angle", pen_.light_angle, any_angle,
                                "Where --shadow-weight's light comes from, in degrees: 0 is right and 90 is above.")),
        useful({0, 180}, number("nib-angle", pen_.nib_angle, any_angle, "The slant of --nib's edge, in degrees.")),
        useful({1, 100}, number("taper", pen_.taper_depth, {1e-6, 1e9},
                                "Lines farther than this many scene units thin with distance.")),
        common(useful({10, 120}, number("crease-angle", settings_.crease_angle, {1, 180},
                                        "Degrees that a surface must turn to get a line."))),
        useful({0.001, 0.05}, number("depth-step", settings_.depth_step, {1e-4, 1},
                                     "The smallest step in depth that gets a line, as a share of the depth.")),
        useful({0, 4}, whole_number("steady", steady_, {0, 8},
                                    "Calm the lines over this many frames on each side. Needs motion vectors.")),
        flag("skip-missing", skip_missing_, "Leave out a named source that has no pass, instead of failing."),
        common(paper_.param("background", "Draw on this paper, a colour or a picture, in place of the frame.")),
        flag("show-sources", pen_.shows_sources,
             "Colour lines by source: objects blue, depth rust, creases green, folds pink, materials amber, "
             "silhouette black and albedo sky blue.")};
    add_group(all, "", pen_.hand.params("the surface where the passes allow, else the object"));
    return all;
  }

  Params add_entry() override { return lines_.emplace_back().params(); }

  bool needs_selection() const override { return false; }

  void want(Needs& needs, const SelectionRequest& selection, bool) const override {
    want_sources(all_sources(), skip_missing_, selection, needs);
    if (steady_ > 0) needs.require(Pass::motion, "--steady");
    needs.lines = true;
    needs.neighbours = steady_;
    if (pen_.taper_depth) needs.require_scene_depth("--taper");
    const auto any_style = [&](const auto& has) {
      return has(own_style()) || std::ranges::any_of(lines_, has) ||
             std::ranges::any_of(selection.entries, [&](const auto& entry) { return has(style_of(entry)); });
    };
    if (any_style([](const auto& fields) { return fields.surface_color.has_value(); })) needs.use(Pass::albedo);
    if (pen_.hand.grain > 0 || any_style([](const auto& fields) { return fields.wobble > 0.0; })) pen_.hand.want(needs);
    paper_.want(needs);
    needs.time = pen_.hand.redraw > 0;
  }

  Layer draw(const Stage& stage) const override {
    Layer layer{.coats = {}, .is_faded = true};
    if (paper_.given()) layer.coats.push_back(paper_.coat(stage));
    const bool is_hidden = paper_.picture || (paper_.color && paper_.color->opacity == 1);
    layer.coats.push_back(line_coat(stage, drawing(stage, false), pen_.hand, is_hidden));
    return layer;
  }

  bool has_svg() const override { return true; }
  std::string_view lost_in_svg() const override { return paper_.picture ? "a picture of paper" : ""; }

  std::string svg(const Stage& stage) const override {
    return svg_of(stage, drawing(stage, true), paper_.color, pen_.hand);
  }

 private:
  /// The effect's own sources count as a first entry, and serve the entries that have none.
  std::vector<ink::LineEntry> entries() const {
    std::vector<ink::LineEntry> all(sources_ || lines_.empty() ? 1 : 0);
    for (const ink::LineEntry& entry : lines_) all.push_back(entry);  // g++ 14 warns falsely of insert.
    for (ink::LineEntry& entry : all) {
      if (!entry.sources) entry.sources = sources_;
    }
    return all;
  }

  ink::Sources all_sources() const {
    ink::Sources all{{}, {}};
    for (const ink::LineEntry& entry : entries()) all.add(entry.sources.value_or(ink::Sources()));
    return all;
  }

  std::vector<Detail> details(const Stage& stage) const {
    const auto size_of = [&](const std::any& values) { return stage.pixels(std::any_cast<ink::Style>(values).detail); };
    if (!stage.selection.given() && size_of(style) > 0) return {{size_of(style), nullptr}};
    return details_of(stage.selection, size_of);
  }

  std::vector<ink::LabelledLine> drawing(const Stage& stage, bool by_object) const {
    const ink::Sources sources = all_sources();
    kernels::LineSettings settings = settings_;
    settings.kinds = sources.kinds;
    if (!stage.selection.is_chosen() && !sources.named.has(ink::LineKind::silhouette))
      settings.kinds.remove(ink::LineKind::silhouette);
    ink::Pen pen = pen_;
    pen.entries = entries();
    const auto wobbles = [](const auto& fields) { return fields.wobble > 0.0; };
    if (pen.hand.grain == 0 && !wobbles(own_style()) && std::ranges::none_of(lines_, wobbles) &&
        std::ranges::none_of(stage.selection.groups(), [&](const Selected& group) { return wobbles(style_of(group)); }))
      pen.hand.anchor = MarkAnchor::screen;  // There is no noise to fix to anything.
    const ink::Sheet sheet(stage);
    settings.limits_widths =
        own_style().crowding ||
        std::ranges::any_of(stage.selection.groups(), [](const Selected& group) { return style_of(group).crowding; });
    const auto strokes = ink::steady_strokes(
        stage, steady_, [&](const Stage& frame) { return ink::Sheet(frame).find_strokes(settings, details(frame)); });
    return style_strokes(sheet, *strokes, pen, own_style(), by_object);
  }

  std::optional<ink::Sources> sources_;
  std::deque<ink::LineEntry> lines_;  ///< Params are bound to them, so they must not move.
  kernels::LineSettings settings_;
  ink::Pen pen_;
  Backdrop paper_;
  int steady_ = 0;
  bool skip_missing_ = false;
};

}  // namespace

EffectType ink_effect() {
  return {"ink", "Draw finished, anti-aliased line art.", "--width 1.5", make_effect<Ink>, "lines"};
}

}  // namespace limn
