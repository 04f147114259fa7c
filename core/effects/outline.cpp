#include "core/effects/effect.h"

#include "core/effects/outline/band.h"
#include "core/effects/shared/detail.h"
#include "core/effects/shared/occlusion.h"

namespace limn {
namespace {

using outline::Occluders;

class Outline final : public StyledEffect<outline::Style> {
 public:
  Params params() override {
    return {
        flag("merge", merge_, "Outline the selected objects as one shape."),
        flag("inner-lines", inner_lines_, "Also draw where an object passes in front of itself. Needs depth."),
        occlusion_.param("Use depth to keep the band off nearer objects and their edges."),
    };
  }

  bool needs_selection() const override { return true; }

  void want(Needs& needs, const SelectionRequest& selection, bool exact) const override {
    occlusion_.want(needs, exact);
    needs.use(Pass::depth);
    needs.use(Pass::alpha);
    needs.lines = true;
    if (inner_lines_) needs.require(Pass::depth, "--inner-lines");
    for (const SelectionEntry& entry : selection.entries) {
      if (!style_of(entry).world_width) continue;
      needs.require_scene_depth("--world-width");
      needs.lens = true;
    }
  }

  Layer draw(const Stage& stage) const override {
    const outline::Parts parts = outline::find_parts(
        stage, merge_ ? alike_as_one<outline::Style>(stage.selection.groups()) : stage.selection.objects());
    // Without occlusion, the selection's nearer objects still hide the bands of its farther ones.
    const bool has_rivals = !merge_ && parts.styles.size() > 1 && stage.scene.depth;
    const Occluders occluders = occlusion_.on(stage) ? Occluders::anything
                                : has_rivals         ? Occluders::other_parts
                                                     : Occluders::none;
    std::vector<outline::Band> bands;
    const auto add = [&](std::vector<outline::Band> more) { std::ranges::move(more, std::back_inserter(bands)); };
    if (inner_lines_) add(trace_inner_bands(stage, parts, merge_));
    // Depth hides bands, orders them, fades them and sizes them. A lone band may need none of that.
    const bool is_lone = !inner_lines_ && parts.styles.size() == 1 && parts.strata.size() == 1;
    const bool uses_depth = occluders != Occluders::none || !is_lone || stage.fade || parts.styles[0].world_width;
    for (const Stratum& stratum : parts.strata) {
      const Depth* depth = uses_depth ? stratum.depth_or(stage.scene.depth.get()) : nullptr;
      add(trace_bands(stage, parts, stratum, depth, occluders, merge_));
    }
    Layer layer{.coats = {}, .is_faded = true};
    if (!bands.empty()) layer.coats.push_back(paint_bands(stage, std::move(bands), occluders));
    return layer;
  }

 private:
  bool merge_ = false, inner_lines_ = false;
  Occlusion occlusion_{true};
};

}  // namespace

Params outline::Style::params() {
  Param pixels = common(useful({0, 30}, number("width", width, any_size, "The band's width in pixels.")));
  pixels.set = [this, set = pixels.set](const std::string& given, const std::string& folder) {
    set(given, folder);
    world_width.reset();  // An object's own width replaces a world width that it would inherit.
  };
  pixels.excludes = "world-width";
  return {pixels,
          useful({0, 0.5}, number("world-width", world_width, {0, 1e6},
                                  "Its width in scene units instead, as an inverted hull has.")),
          common(limn::color("color", color, "The band's colour.")), detail_param(detail), corners_param(corners)};
}

EffectType outline_effect() {
  return {"outline", "Draw an even band around objects.", "--select Suzanne --width 4", make_effect<Outline>};
}

}  // namespace limn
