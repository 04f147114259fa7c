#include "core/effects/effect.h"

#include <deque>

#include "core/effects/ink/drawing.h"
#include "core/effects/ink/svg.h"
#include "kernels/lines/strokes.h"

namespace limn {
namespace {

constexpr Range any_angle{-3600, 3600};

Coat paper_coat(const Stage& stage, const Color& color) {
  const auto draw = [](int y0, int y1, Brush& brush) {
    for (int y = y0; y < y1; ++y) brush.lay(y, nullptr);
  };
  const Rgb rgb = stage.working(color);
  return {stage.canvas(), draw, {rgb[0], rgb[1], rgb[2], 1}, color.opacity};
}

Coat line_coat(const Stage& stage, std::vector<ink::LabelledLine> drawing) {
  std::vector<kernels::PenLine> lines;
  lines.reserve(drawing.size());
  for (ink::LabelledLine& labelled : drawing) lines.push_back(std::move(labelled.line));
  const auto raster = shared(kernels::LineRaster(std::move(lines), stage.canvas(), stage.aspect()));
  const auto draw = [raster](int y0, int y1, Brush& brush) {
    raster->draw(y0, y1, [&](int y, const float* alpha, const std::array<const float*, 3>& color) {
      brush.lay(y, alpha, {color[0], color[1], color[2], nullptr});
    });
  };
  const Rgb gains = raster->flat_color().value_or(Rgb{1, 1, 1});
  return {.box = raster->box(), .draw = draw, .gains = {gains[0], gains[1], gains[2], 1}, .stacked = true};
}

class Ink final : public StyledEffect<ink::Style> {
 public:
  Params params() override {
    return {
        common(ink::sources_param(sources_)),
        useful({0, 360}, number("light-angle", pen_.light_angle, any_angle,
                                "Where --shadow-weight's light comes from, in degrees: 0 is right and 90 is above.")),
        useful({0, 180}, number("nib-angle", pen_.nib_angle, any_angle, "The slant of --nib's edge, in degrees.")),
        useful({1, 100}, number("taper", pen_.taper, {1e-6, 1e9},
                                "Lines farther than this many scene units thin with distance.")),
        common(useful({10, 120}, number("crease-angle", settings_.crease_angle, {1, 180},
                                        "Degrees that a surface must turn to get a line."))),
        useful({0.001, 0.05}, number("depth-step", settings_.depth_step, {1e-4, 1},
                                     "The smallest step in depth that gets a line, as a share of the depth.")),
        flag("skip-missing", skip_missing_, "Leave out a named source that has no pass, instead of failing."),
        common(color("background", background_, "Draw on paper of this colour, in place of the picture.")),
        flag("show-sources", pen_.shows_sources,
             "Colour lines by source: objects blue, depth rust, creases green, folds pink, materials amber and "
             "silhouette black.")};
  }

  Params add_entry() override { return lines_.emplace_back().params(); }

  bool needs_selection() const override { return false; }

  void want(Needs& needs, const SelectionRequest& selection, bool) const override {
    want_sources(all_sources(), skip_missing_, selection, needs);
    if (pen_.taper) needs.require_scene_depth("--taper");
    const auto from_surface = [](const auto& fields) { return fields.surface_color.has_value(); };
    if (from_surface(own_style()) || std::ranges::any_of(lines_, from_surface) ||
        std::ranges::any_of(selection.entries, [&](const auto& entry) { return from_surface(style_of(entry)); }))
      needs.use(Pass::albedo);
  }

  Layer draw(const Stage& stage) const override {
    Layer layer;
    if (background_) layer.coats.push_back(paper_coat(stage, *background_));
    layer.coats.push_back(line_coat(stage, drawing(stage, false)));
    return layer;
  }

  bool has_svg() const override { return true; }

  std::string svg(const Stage& stage) const override { return svg_of(stage, drawing(stage, true), background_); }

 private:
  /// The effect's own sources count as a first entry, and serve the entries that have none.
  std::vector<ink::LineEntry> entries() const {
    std::vector<ink::LineEntry> all(sources_ || lines_.empty() ? 1 : 0);
    all.insert(all.end(), lines_.begin(), lines_.end());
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

  std::vector<ink::LabelledLine> drawing(const Stage& stage, bool by_object) const {
    const ink::Sources sources = all_sources();
    kernels::LineSettings settings = settings_;
    settings.kinds = sources.kinds;
    if (!stage.selection.given() && !sources.named.has(ink::LineKind::silhouette))
      settings.kinds.remove(ink::LineKind::silhouette);
    ink::Pen pen = pen_;
    pen.entries = entries();
    const ink::Sheet sheet(stage);
    return style_strokes(sheet, *sheet.find_strokes(settings), pen, own_style(), by_object);
  }

  std::optional<ink::Sources> sources_;
  std::deque<ink::LineEntry> lines_;  ///< Params are bound to them, so they must not move.
  kernels::LineSettings settings_;
  ink::Pen pen_;
  std::optional<Color> background_;
  bool skip_missing_ = false;
};

}  // namespace

EffectType ink_effect() {
  return {"ink", "Draw finished, anti-aliased line art.", "--width 1.5", make_effect<Ink>, "lines"};
}

}  // namespace limn
