#include "core/effects/effect.h"

#include <cmath>

#include "core/effects/shared/frost.h"
#include "core/effects/shared/occlusion.h"
#include "kernels/filter/nearest.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

/// The most that --clip can multiply a displacement by.
constexpr float clip_limit = 4;

/// What is seen through the panes.
struct Beyond {
  std::array<kernels::SoftImage, 4> frost;
  Rotation to_view;
  std::array<double, 2> shift;  ///< Pixels that a normal along each axis moves the view by.
};

class Glass final : public StyledEffect<ColorStyle> {
 public:
  Glass()
      : StyledEffect({Color{{1, 1, 1}}, "The pane's own colour, which shows as --refraction falls below 1.", "tint"}) {}

  Params params() override {
    Params all{
        common(useful({-50, 50}, number("distortion", distortion_, {-limits::effect_size, limits::effect_size},
                                        "How far normals bend the view, in reduced pixels."))),
        common(number("refraction", refraction_, zero_to_one, "How much is seen through the tint.")),
        source("texture", texture_, "Multiplies the tint per pixel."),
        source("behind", behind_, "A plate without the pane. Default: the frame itself."),
        useful({0.01, 1000}, numbers("clip", "NEAR,FAR", clip_, 2, {1e-9, 1e9},
                                     "Scale the distortion by clip-space depth, as the shader does.")),
        occlusion_.param("Use depth to keep nearer objects out of the frost."),
    };
    add_group(all, "", frost_.params());
    return all;
  }

  void check() const override {
    if (!clip_.empty() && clip_[0] >= clip_[1]) throw usage_error("--clip: NEAR must be less than FAR");
  }

  bool needs_selection() const override { return true; }

  void want(Needs& needs, const SelectionRequest&, bool exact) const override {
    occlusion_.want(needs, exact);
    if (texture_) needs.plates.push_back(*texture_);
    if (behind_) needs.plates.push_back(*behind_);
    if (distortion_ == 0) return;
    needs.require(Pass::normals, "glass", "give --distortion 0");
    needs.view_rotation = true;
    if (!clip_.empty()) needs.require_scene_depth("--clip");
  }

  Layer draw(const Stage& stage) const override {
    const Matte panes = stage.selection.all();
    if (panes->empty()) return {};
    const Reduction reduction(stage, frost_.downsample);
    const double shift_x = distortion_ * reduction.texel_scale * reduction.to_pixels.x.scale;
    const double shift_y = -distortion_ * reduction.texel_scale * reduction.to_pixels.y.scale;
    const double farthest = std::max(std::abs(shift_x), std::abs(shift_y)) * (clip_.empty() ? 1 : clip_limit);
    const Box seen =
        intersect(panes->box().grown(static_cast<int>(std::min(farthest, 1.0 * limits::side)) + 2), stage.canvas());
    const auto view = shared(Beyond{frosted(stage, panes, seen),
                                    distortion_ != 0 ? stage.scene.normals_to_view("glass") : Rotation{},
                                    {shift_x, shift_y}});
    Layer layer{{}, Layer::Substance::filter};
    for (const Selected& group : stage.selection.groups())
      layer.coats.push_back(pane(stage, view, group.coverage(), *style_of(group).color));
    return layer;
  }

 private:
  /// What lies behind the panes, blurred, ready for bilinear samples anywhere in `seen`.
  std::array<kernels::SoftImage, 4> frosted(const Stage& stage, const Matte& panes, const Box& seen) const {
    const kernels::Rgba& plate = behind_ ? *stage.scene.plates.at({*behind_, stage.exact}) : stage.below.color;
    const Box region = intersect(seen.grown(frost_.reach(stage)), stage.canvas());
    kernels::Rgba cleared;
    if (occlusion_.on(stage)) {
      for (int c = 0; c < 4; ++c) cleared[c] = Plane(region, plate[c].view());
      constexpr int filtered_edge = 2;
      kernels::fill_from_nearest(cleared,
                                 dilate(occlusion_.occluders(stage, panes, region).view(), filtered_edge).view());
    }
    std::array<kernels::SoftImage, 4> frost;
    for (int c = 0; c < 4; ++c) {
      frost[c] = frost_.soften(stage, stage.view(cleared[c].empty() ? plate[c] : cleared[c]).cropped(region));
      if (frost[c].filter != kernels::Filter::bilinear)
        frost[c] = {frost[c].enlarger(seen)(frost[c].view()), stage.canvas(), {}};
    }
    return frost;
  }

  /// Where each pixel of a row looks, along one axis, in texels of the frost.
  void look(const Stage& stage, const Beyond& view, int axis, int x0, int y, std::span<float> out) const {
    const kernels::Placement& placement = axis == 0 ? view.frost[0].from_pixels.x : view.frost[0].from_pixels.y;
    const auto count = static_cast<int>(out.size());
    std::fill(out.begin(), out.end(), 0.0f);
    if (distortion_ != 0) {
      turn_normals(stage.scene.normals->xyz, view.to_view, axis, view.shift[axis] * placement.scale, x0, y, out.data(),
                   count);
    }
    for (int i = 0; distortion_ != 0 && !clip_.empty() && i < count; ++i) {
      const double near = clip_[0], far = clip_[1], depth = *stage.scene.depth->z.at(x0 + i, y);
      out[i] *=
          std::clamp(static_cast<float>((far + near - 2 * far * near / depth) / (far - near)), -clip_limit, clip_limit);
    }
    for (int i = 0; i < count; ++i) out[i] += static_cast<float>(placement((axis == 0 ? x0 + i : y) + 0.5) - 0.5);
  }

  Coat pane(const Stage& stage, const std::shared_ptr<const Beyond>& view, const Matte& matte,
            const Color& tint) const {
    const Box box = matte->box();
    const int width = box.width();
    const Rgb rgb = stage.working(tint);
    const float tinted = static_cast<float>(1 - refraction_) * tint.opacity;
    const kernels::Rgba* texture = texture_ ? stage.scene.plates.at({*texture_, stage.exact}).get() : nullptr;
    const auto rows = [=, this, &stage](int y0, int y1, Brush& brush) {
      Plane scratch = Plane::scratch(width, 2);
      float *u = scratch.row(0), *v = scratch.row(1);
      for (int y = y0; y < y1; ++y) {
        look(stage, *view, 0, box.x0, y, {u, u + width});
        look(stage, *view, 1, box.x0, y, {v, v + width});
        Brush::Rows color{};
        for (int c = 0; c < (stage.exact ? 3 : 4); ++c) {  // The shader's pane is opaque.
          float* seen = brush.draft(c, y);
          sample_points(view->frost[c].view(), u, v, seen, width);
          const float own = (c < 3 ? rgb[c] : 1) * tinted;
          const bool textured = texture != nullptr && c < 3;
          kernels::scale_and_offset(seen, 1 - tinted, textured ? 0 : own, seen, width);
          if (textured) kernels::add_scaled(seen, (*texture)[c].at(box.x0, y), own, seen, width);
          color[c] = seen;
        }
        brush.lay(y, matte->row(y), color);
      }
    };
    return {box, rows};
  }

  double distortion_ = 10, refraction_ = 1;
  std::vector<double> clip_;
  std::optional<Source> texture_, behind_;
  Frost frost_;
  Occlusion occlusion_{true};
};

}  // namespace

EffectType glass_effect() {
  return {"glass", "Turn objects into frosted, rippled glass.", "--select Pane", make_effect<Glass>};
}

}  // namespace limn
