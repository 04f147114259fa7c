#include "core/effects/effect.h"

#include <cmath>

#include "core/effects/shared/detail.h"
#include "core/effects/shared/occlusion.h"
#include "core/effects/shared/reduction.h"
#include "core/scene/reading.h"
#include "kernels/filter/nearest.h"
#include "kernels/image/parallel.h"
#include "kernels/image/portable_math.h"
#include "kernels/image/rows.h"
#include "kernels/lines/cel_rim.h"
#include "kernels/surface/facing.h"

namespace limn {
namespace {

class Rim final : public StyledEffect<ColorStyle> {
 public:
  Rim() : StyledEffect({Color{{0.6f, 0.7f, 1}}, "The light's colour."}) {}

  Params params() override {
    Param facing = common(useful(
        {1, 8}, number("facing", facing_, {0.01, 100}, "Light by the normals instead: (1 - n.v) to this power.")));
    facing.placeholder = "POWER";
    return {
        common(useful({0, 5}, number("strength", strength_, any_gain, "Multiplies the light."))),
        common(useful({0, 30}, number("width", width_, any_size,
                                      "A crisp band this many pixels inside the edge, in place of the soft rim."))),
        useful({0, 20}, number("softness", softness_, any_size, "Pixels over which that band fades out.")),
        facing,
        common(useful({-180, 180},
                      number("angle", angle_, {-36000, 36000},
                             "Degrees that the light comes from: 0 is right, and 90 above. Default: all round."))),
        useful({1, 32}, whole_number("downsample", downsample_, any_downsample,
                                     "Blur the matte this many times smaller. Higher gives a wider rim.")),
        useful({0, 8}, whole_number("iterations", iterations_, any_count, "Rounds of the seven-tap blur.")),
        useful({0, 5}, number("spread", spread_, any_size, "Reduced pixels between taps.")),
        useful({-0.05, 0.05}, numbers("offset", "X,Y", offset_, 2, {-1, 1},
                                      "Moves the light to one side, in frame widths and heights; y is up.")),
        detail_param(detail_),
        source("silhouette", silhouette_, "A matte that includes the hidden parts. Replaces occlusion."),
        occlusion_.param("Use depth to keep light off the edges that nearer objects cut."),
    };
  }

  void check() const override {
    if (width_ && facing_) throw usage_error("--width and --facing are two kinds of rim; give one");
    if ((width_ || facing_) && offset_ != std::vector<double>{0, 0})
      throw usage_error("--offset is for the soft rim; give --angle instead");
    if (facing_ && silhouette_) throw usage_error("--facing lights by the normals, and has no use for --silhouette");
    if (facing_ && detail_ > 0) throw usage_error("--facing lights by the normals, and has no use for --detail");
    if (softness_ > 0 && !width_) throw usage_error("--softness needs --width");
  }

  bool needs_selection() const override { return true; }

  void want(Needs& needs, const SelectionRequest&, bool exact) const override {
    if (facing_) {
      needs.require(Pass::normals, "--facing");
      needs.lens = needs.view_rotation = true;
      return;
    }
    if (width_) needs.use(Pass::depth);
    if (silhouette_) return needs.masks.push_back(*silhouette_);
    occlusion_.want(needs, exact);
  }

  Layer draw(const Stage& stage) const override {
    const Matte visible = stage.selection.all();
    if (visible->empty()) return {};
    const auto shade = shared(facing_  ? shade_of(by_normals(stage, visible->box()))
                              : width_ ? shade_of(cel_band(stage, *visible))
                                       : blurred_shape(stage));
    Layer layer{{}, Layer::Substance::light, Layer::Rule::light};
    for (const Selected& group : stage.selection.groups()) {
      const Matte matte = group.coverage();
      if (!matte->empty()) layer.coats.push_back(light(stage, shade, matte, *style_of(group).color));
    }
    if (stage.exact) layer.made_opaque = visible;
    return layer;
  }

 private:
  /// Right, and up.
  std::optional<std::array<double, 2>> toward_light() const {
    if (!angle_) return std::nullopt;
    const auto cosine = [](double degrees) { return kernels::portable::cos_degrees(std::remainder(degrees, 360)); };
    return std::array{cosine(*angle_), cosine(*angle_ - 90)};
  }

  /// Every kind of rim is what a shade leaves of the matte.
  static kernels::SoftImage shade_of(Plane lit) {
    const Box box = lit.box();
    kernels::for_each_row(box, [&](int y) { kernels::scale_and_offset(lit.row(y), -1, 1, lit.row(y), box.width()); });
    return {std::move(lit), box, {}};
  }

  Plane by_normals(const Stage& stage, const Box& box) const {
    const Scene& scene = stage.scene;
    const Rotation to_view = scene.normals_to_view("--facing");
    const auto eye = [&](int x, int y) { return scene.toward_eye(x + 0.5, y + 0.5, "--facing"); };
    kernels::FacingRim rim{static_cast<float>(*facing_), {}, static_cast<float>(eye(1, 0)[0] - eye(0, 0)[0])};
    if (const auto light = toward_light())
      rim.toward_light = {static_cast<float>((*light)[0]), static_cast<float>((*light)[1])};
    Plane lit(box);
    kernels::for_each_strip(box, [&](int y0, int y1) {
      Plane normal = Plane::scratch(box.width(), 3);
      kernels::FacingRim row = rim;
      for (int y = y0; y < y1; ++y) {
        for (int axis = 0; axis < 3; ++axis) {
          turn_normals(scene.normals->xyz, to_view, axis, 1, box.x0, y, normal.row(axis), box.width());
          row.toward_eye[axis] = static_cast<float>(eye(box.x0, y)[axis]);
        }
        facing_rim({normal.row(0), normal.row(1), normal.row(2)}, row, lit.row(y), box.width());
      }
    });
    return lit;
  }

  Plane cel_band(const Stage& stage, const Plane& visible) const {
    const double sigma = stage.pixels(softness_) / 2.5;  // Its slope is then that of a ramp as wide as the softness.
    const auto around = [&](double pixels) {
      return intersect(visible.box().grown(static_cast<int>(pixels / std::min(stage.aspect(), 1.0)) + 2),
                       stage.canvas());
    };
    const Box region = around(4 * sigma);
    const Matte shape = whole_shape(stage, around(4 * sigma + stage.pixels(*width_)));
    Plane lit = cel_rim({stage.view(*shape), stage.view(visible), stage.scene.depth.get(), stage.pixels(*width_),
                         stage.aspect(), toward_light()},
                        region);
    if (sigma == 0) return lit;
    const kernels::SoftImage soft = gaussian_blur(lit.view(), sigma, stage.aspect());
    return soft.enlarger(visible.box())(soft.view());
  }

  kernels::SoftImage blurred_shape(const Stage& stage) const {
    const Reduction reduction(stage, downsample_);
    const kernels::Taps taps = kernels::seven_taps(kernels::soft_weights, spread_ * reduction.texel_scale);
    std::array shift{offset_[0] * reduction.width, offset_[1] * reduction.height};  // In texels: right, and up.
    if (const auto light = toward_light()) {
      // Twice the blur's sigma leaves the far side all but dark. Reducing adds about a quarter to the taps' variance.
      constexpr double tap_variance = 2;
      const double step = spread_ * reduction.texel_scale,
                   distance = 2 * std::sqrt(iterations_ * tap_variance * step * step + 0.25);
      for (int axis = 0; axis < 2; ++axis) shift[axis] += (*light)[axis] * distance;
    }
    const int reach =
        iterations_ * kernels::reach(taps) + static_cast<int>(std::max(std::abs(shift[0]), std::abs(shift[1]))) + 2;
    const Box texels = reduction.texels(stage.selection.all()->box(), reach);
    const Matte shape = whole_shape(stage, intersect(reduction.to_pixels.beneath(texels), stage.canvas()));
    Plane soft = stage.stored(
        reduction.reduce(stage.view(*shape), stage.exact ? kernels::Filter::nearest : kernels::Filter::area));
    for (int round = 0; round < iterations_; ++round)
      soft = blur_passes(stage, soft.view(reduction.limits), taps, taps, FirstPass::down);
    kernels::SoftImage inside = reduction.soft(std::move(soft));
    inside.from_pixels = inside.from_pixels.shifted(shift[0], -shift[1]);
    return inside;
  }

  Matte shape_of(const Stage& stage, const Matte& coverage) const {
    return stage.exact ? coverage : plane_shape(stage.scene, stage.selection, coverage, stage.pixels(detail_)).matte;
  }

  /// The selection with its hidden parts, as far as they are known or, within `region`, can be guessed.
  Matte whole_shape(const Stage& stage, const Box& region) const {
    if (silhouette_) return shape_of(stage, stage.selection.mask(*silhouette_));
    const Matte visible = stage.selection.all();
    if (!occlusion_.on(stage)) return shape_of(stage, visible);
    return stage.recall(std::tuple(visible, stage.scene.depth, region, stage.pixels(detail_)), [&] {
      Plane guessed(region, stage.view(*shape_of(stage, visible)));
      kernels::fill_from_nearest({&guessed, 1}, dilate(occlusion_.occluders(stage, visible, region).view(), 1).view());
      return shared(std::move(guessed));
    });
  }

  Coat light(const Stage& stage, const std::shared_ptr<const kernels::SoftImage>& shade, const Matte& matte,
             const Color& color) const {
    const auto rows = [shade, matte, enlarger = shared(shade->enlarger(matte->box()))](int y0, int y1, Brush& brush) {
      Plane working = enlarger->scratch(), amount = Plane::scratch(matte->box().width());
      for (int y = y0; y < y1; ++y) {
        enlarger->row(shade->view(), y, working, amount.row(0));
        kernels::hold_out(matte->row(y), amount.row(0), amount.row(0), matte->box().width());
        brush.lay(y, amount.row(0));
      }
    };
    const Rgb rgb = stage.working(color);
    return {matte->box(), rows, {rgb[0], rgb[1], rgb[2], 1}, static_cast<float>(strength_) * color.opacity};
  }

  double strength_ = 2, spread_ = 1.5, softness_ = 0, detail_ = 0;
  std::optional<double> width_, angle_, facing_;
  int downsample_ = 8, iterations_ = 2;
  std::vector<double> offset_{0, 0};
  std::optional<Source> silhouette_;
  Occlusion occlusion_{true};
};

}  // namespace

EffectType rim_effect() {
  EffectType type{"rim", "Light the inner edge of objects.", "--select Suzanne", make_effect<Rim>};
  const std::vector<std::string> soft{"downsample", "iterations", "spread"};
  type.replaces = {{"width", soft}, {"facing", soft}, {"silhouette", {"occlusion"}}};
  type.replaces["facing"].emplace_back("occlusion");
  return type;
}

}  // namespace limn
