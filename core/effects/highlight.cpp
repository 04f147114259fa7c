#include "core/effects/effect.h"

#include "core/effects/shared/emitter.h"
#include "core/effects/shared/occlusion.h"
#include "core/effects/shared/reduction.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

/// Straight colour, alpha and, if the effect fades, the alpha that the faded objects would give.
using SoftRgba = std::array<kernels::SoftImage, 5>;

/// Four taps at (±across, ±down) source pixels: their maximum or, given a gain, their sum times that.
Plane cone(const kernels::View& source, const kernels::Mapping& mapping, double across, double down,
           std::optional<float> sum_gain, const Box& region) {
  Plane out(region);
  if (region.empty()) return out;
  std::vector<kernels::Resampler> taps;
  for (const double dy : {down, -down}) {
    for (const double dx : {-across, across})
      taps.emplace_back(kernels::Filter::bilinear, mapping.shifted(dx, dy), region);
  }
  kernels::for_each_strip(region, [&](int y0, int y1) {
    Plane tap = Plane::scratch(region.width());
    for (std::size_t k = 0; k < taps.size(); ++k) {
      Plane working = taps[k].scratch();
      for (int y = y0; y < y1; ++y) {
        taps[k].row(source, y, working, tap.row(0));
        if (k == 0) {
          kernels::scale_and_offset(tap.row(0), sum_gain.value_or(1), 0, out.row(y), region.width());
        } else if (sum_gain) {
          kernels::add_scaled(out.row(y), tap.row(0), *sum_gain, out.row(y), region.width());
        } else {
          kernels::maximum(out.row(y), tap.row(0), out.row(y), region.width());
        }
      }
    }
  });
  return out;
}

class Highlight final : public StyledEffect<ColorStyle> {
 public:
  Highlight() : StyledEffect({std::nullopt, "The halo's colour. Default: each object's own."}) {}

  Params params() override {
    return {
        common(useful({0, 1},
                      number("intensity", intensity_, {0, 100}, "What each of four taps adds to the halo's opacity."))),
        common(useful({1, 16}, whole_number("downsample", downsample_, any_downsample,
                                            "Draw the halo this many times smaller. Higher gives a wider one."))),
        useful({0, 8}, whole_number("iterations", iterations_, any_count, "Rounds of four taps.")),
        useful({0, 4}, number("spread", spread_, any_size, "Reduced pixels to the taps in the first round.")),
        useful({0, 2}, number("growth", growth_, any_size, "What each round adds to that.")),
        source("silhouette", silhouette_, "A matte that includes hidden parts, so that the halo shows through walls."),
        occlusion_.param("Use depth to keep the halo off nearer objects."),
    };
  }

  void check() const override {
    check_compounding(4 * intensity_, iterations_ + 1, "--intensity");
    if (spread_ + (iterations_ - 1) * growth_ > limits::effect_size)
      throw usage_error("--growth takes --spread past {} over these --iterations; lower one of them",
                        limits::effect_size);
  }

  bool needs_selection() const override { return !silhouette_; }

  void want(Needs& needs, const SelectionRequest&, bool exact) const override {
    occlusion_.want(needs, exact);
    if (silhouette_) needs.masks.push_back(*silhouette_);
  }

  Layer draw(const Stage& stage) const override {
    const auto color_of = [](const Selected& group) { return style_of(group).color; };
    std::vector<Emitter> emitters = emitters_of(stage.selection.groups(), color_of, !silhouette_ && !stage.fade);
    const Matte visible = stage.selection.all(), shape = silhouette_ ? stage.selection.mask(*silhouette_) : visible;
    if (silhouette_ && emitters.size() <= 1) {
      emitters = {{shape, emitters.empty() ? own_style().color : emitters.front().color}};
    } else if (silhouette_) {
      emitters.push_back({std::make_shared<Plane>(beyond(*shape, *visible)), own_style().color});
    }
    const Reduction reduction(stage, downsample_);
    SoftRgba halo;
    for (int c = 0; c < 4; ++c)
      halo[c] = reduction.soft(spread_out(stage, reduction, stage.stored(emitted(stage, emitters, c, false)), c == 3));
    if (stage.fade) {
      fade_emitters(stage.fade, emitters);
      halo[4] = reduction.soft(spread_out(stage, reduction, stage.stored(emitted(stage, emitters, 3, false)), true));
    }
    const Box region = intersect(halo[3].extent(), stage.canvas());
    if (region.empty()) return {};
    Plane held_out = occlusion_.holdout(stage, stage.selection.given() ? visible : shape, region);
    return {.coats = {coat(stage, shared(std::move(halo)), shape, shared(std::move(held_out)), region)},
            .substance = Layer::Substance::light,
            .is_faded = true,
            .keeps_alpha = stage.exact};
  }

 private:
  Plane spread_out(const Stage& stage, const Reduction& reduction, const Plane& painted, bool is_alpha) const {
    const std::optional<float> gain = is_alpha ? std::optional(static_cast<float>(intensity_)) : std::nullopt;
    const double across = stage.pixels_across(1), down = stage.pixels(1);
    Plane halo =
        stage.stored(cone(stage.view(painted), reduction.to_pixels, across, down, gain,
                          reduction.texels(painted.box().grown(static_cast<int>(std::max(across, down)) + 1), 1)));
    for (int round = 0; round < iterations_; ++round) {
      const double radius = (spread_ + round * growth_) * reduction.texel_scale;
      const Box region = intersect(halo.box().grown(static_cast<int>(radius) + 1), reduction.limits);
      halo = stage.stored(cone(halo.view(reduction.limits), {}, radius, radius, gain, region));
    }
    return halo;
  }

  static Coat coat(const Stage& stage, const std::shared_ptr<const SoftRgba>& halo, const Matte& shape,
                   const Matte& held_out, const Box& region) {
    const auto enlarger = shared((*halo)[3].enlarger(region));
    const int width = region.width();
    const auto rows = [=, &stage](int y0, int y1, Brush& brush) {
      Plane working = enlarger->scratch(), scratch = Plane::scratch(width, 3);
      float *amount = scratch.row(0), *kept = scratch.row(2);
      for (int y = y0; y < y1; ++y) {
        enlarger->row((*halo)[3].view(), y, working, amount);
        if (stage.fade) {  // The halo saturates, so it fades by the share that its sources keep.
          enlarger->row((*halo)[4].view(), y, working, kept);
          kernels::divide(kept, amount, kept, width);
        }
        kernels::saturate_row(amount, amount, width);
        if (stage.fade) kernels::multiply(amount, kept, 1, amount, width);
        kernels::hold_out(amount, read_row(stage.view(*shape), region.x0, region.x1, y, scratch.row(1)), amount, width);
        if (!held_out->empty()) kernels::hold_out(amount, held_out->row(y), amount, width);
        const auto color = [&](int c) { return enlarger->read_row((*halo)[c].view(), y, working, brush.draft(c, y)); };
        brush.lay(y, amount, {color(0), color(1), color(2), nullptr});
      }
    };
    return {region, rows};
  }

  double intensity_ = 0.3, spread_ = 0.65, growth_ = 0.25;
  int downsample_ = 4, iterations_ = 2;
  std::optional<Source> silhouette_;
  Occlusion occlusion_{false};
};

}  // namespace

EffectType highlight_effect() {
  return {"highlight", "Ring objects with a soft selection halo.", "--select Crate --color '#30e0ff'",
          make_effect<Highlight>};
}

}  // namespace limn
