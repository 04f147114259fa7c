#include "core/effects/effect.h"

#include "core/effects/outline/band.h"
#include "core/effects/shared/occlusion.h"
#include "kernels/image/parallel.h"

namespace limn {
namespace {

using outline::Band;
using outline::Part;
using outline::Setting;

/// The stretch of a merged shape's contour that may run along a part with that box.
kernels::Contour contour_near(const kernels::Contour& whole, const Box& part) {
  const Box box = part.grown(1);
  const auto rows = points_in_rows(whole.points, box.y0, box.y1);
  kernels::Contour near{{rows.begin(), rows.end()}, {}};
  auto ramp = std::partition_point(whole.ramps.begin(), whole.ramps.end(),
                                   [&](const kernels::Point& point) { return point.y < box.y0; });
  for (; ramp != whole.ramps.end() && ramp->y < box.y1; ++ramp) {
    if (ramp->x >= box.x0 && ramp->x < box.x1) near.ramps.push_back(*ramp);
  }
  return near;
}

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
    if (!merge_) needs.use(Pass::depth);
    if (inner_lines_) needs.require(Pass::depth, "--inner-lines");
    for (const SelectionEntry& entry : selection.entries) {
      if (!style_of(entry).world_width) continue;
      needs.require_scene_depth("--world-width");
      needs.lens = true;
    }
  }

  Layer draw(const Stage& stage) const override {
    outline::Parts parts =
        outline::find_parts(merge_ ? stage.selection.groups() : stage.selection.objects(), stage.canvas());
    const Setting setting = setting_of(stage, parts);
    if (setting.selected && stage.scene.depth) sort_far_to_near(parts.each, *stage.scene.depth);
    std::erase_if(parts.each, [](const Part& part) { return !part.has_band(); });
    Layer layer;
    if (!parts.each.empty())
      layer.coats.push_back(paint_bands(setting, bands_of(setting, parts.each, merge_ ? parts.selected : nullptr)));
    return layer;
  }

 private:
  /// Without occlusion, the selection's nearer objects still hide the bands of its farther ones.
  Setting setting_of(const Stage& stage, const outline::Parts& parts) const {
    Setting setting{stage};
    if (!merge_) {
      setting.selected = parts.selected;
      setting.banded = parts.banded;
    }
    if (setting.selected && stage.scene.depth) setting.hiding = Setting::Hiding::by_selection;
    if (occlusion_.on(stage)) setting.hiding = Setting::Hiding::by_anything;
    return setting;
  }

  /// From the bottom. `merged` is the one shape of several parts, or null.
  std::vector<Band> bands_of(Setting setting, const std::vector<Part>& parts, const outline::SharedRuns& merged) const {
    const double aspect = setting.stage.aspect();
    const std::optional<Depth> trusted = setting.depth != nullptr ? for_polling(*setting.depth) : std::nullopt;
    if (trusted) setting.depth_to_poll = &*trusted;
    const kernels::Contour whole = merged ? find_contour(*merged, aspect) : kernels::Contour();
    const auto overlaps = inner_lines_ ? outline::find_overlaps(setting.stage) : std::vector<kernels::ContourPoint>();
    const int bands_a_part = inner_lines_ ? 2 : 1;
    std::vector<Band> bands(parts.size() * bands_a_part);
    kernels::parallel_ranges(0, static_cast<int>(parts.size()), 1, [&](int first, int last) {
      for (int i = first; i < last; ++i) {
        const Part& part = parts[i];
        const outline::SharedRuns& shape = merged ? merged : part.matte;
        if (inner_lines_) bands[i * bands_a_part] = trace_inner_band(setting, part, *shape, overlaps);
        bands[(i + 1) * bands_a_part - 1] = trace_band(
            setting, part, shape, merged ? contour_near(whole, part.matte->box()) : find_contour(*shape, aspect));
      }
    });
    return bands;
  }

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
          common(limn::color("color", color, "The band's colour."))};
}

EffectType outline_effect() {
  return {"outline", "Draw an even band around objects.", "--select Suzanne --width 4", make_effect<Outline>};
}

}  // namespace limn
