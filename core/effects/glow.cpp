#include "core/effects/effect.h"

#include "core/effects/shared/emission.h"
#include "core/effects/shared/occlusion.h"
#include "core/effects/shared/reduction.h"
#include "kernels/color/unmix.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

/// The spread light. Only the planes that differ are blurred: light of one colour is its alpha times that colour, and
/// light from a threshold has no alpha.
struct Halo {
  std::array<kernels::SoftImage, 4> planes;
  std::array<int, 4> plane_of{0, 1, 2, 3};  ///< For each channel.
  std::array<float, 4> gains{};
  Plane held_out;  ///< Over the coat's box, or empty.

  const kernels::SoftImage& any() const { return planes[plane_of[0]]; }
};

Coat coat_of(const std::shared_ptr<const Halo>& halo, const Box& box) {
  const auto rows = [halo, box, enlarger = shared(halo->any().enlarger(box))](int y0, int y1, Brush& brush) {
    Plane working = enlarger->scratch();
    const auto read = [&](int plane, int y) -> const float* {
      if (halo->planes[plane].plane.empty()) return nullptr;
      float* draft = brush.draft(plane, y);
      const float* row = enlarger->read_row(halo->planes[plane].view(), y, working, draft);
      if (halo->held_out.empty()) return row;
      kernels::hold_out(row, halo->held_out.row(y), draft, box.width());
      return draft;
    };
    for (int y = y0; y < y1; ++y) {
      const Brush::Rows light{read(0, y), read(1, y), read(2, y), read(3, y)};
      const std::array<int, 4>& from = halo->plane_of;
      brush.lay(y, nullptr, {light[from[0]], light[from[1]], light[from[2]], light[from[3]]});
    }
  };
  return {box, rows, halo->gains};
}

/// A sum of planes, over their bounds.
class PlaneSum {
 public:
  /// None may go past `most`.
  void add(Plane more, const Box& most) {
    bounds_ = unite(bounds_, more.box());
    if (sum_.empty()) return std::swap(sum_, more);
    if (unite(sum_.box(), bounds_) != sum_.box()) {  // By doubling, or many objects would each copy it.
      const Box room = intersect(bounds_.grown(bounds_.width() / 2, bounds_.height() / 2), most);
      sum_ = Plane(room, sum_.view(most));
    }
    add_to(sum_, more);
  }
  Plane take() { return sum_.empty() || sum_.box() == bounds_ ? std::move(sum_) : Plane(bounds_, sum_.view()); }

 private:
  Plane sum_;
  Box bounds_;
};

struct GlowStyle {
  std::optional<Color> color;
  double scale = 1;

  Params params() {
    return {common(limn::color("color", color, "The light's colour. Default: each object's own.")),
            useful({0.5, 2},
                   number("scale", scale, {0.01, 100}, "Enlarges each object's matte about its centroid first."))};
  }
};

class Glow final : public StyledEffect<GlowStyle> {
 public:
  Params params() override {
    return {
        common(useful({0, 5}, number("strength", strength_, any_gain, "Multiplies the light once."))),
        common(useful({0, 200}, number("radius", radius_, any_size,
                                       "A smooth falloff over this many pixels, in place of the four below."))),
        useful({0.5, 1.5},
               number("pass-gain", pass_gain_, {0, 100}, "The shader's strength, which compounds with every pass.")),
        useful({0, 8}, whole_number("iterations", iterations_, any_count, "Rounds of the seven-tap blur.")),
        useful({0, 10}, number("spread", spread_, any_size, "Pixels between taps in the first round.")),
        useful({0, 3},
               number("growth", growth_, {0, 100}, "How much each round widens that, as a share of the first.")),
        common(useful({0, 4}, number("threshold", threshold_, any_gain,
                                     "Only what is brighter than this emits. Needs no selection."))),
        useful({1, 4}, number("falloff", falloff_, {0.5, 8},
                              "A lens's long tail: light falls as distance to this power, out to --radius. Try 2.")),
        useful({0.25, 8},
               number("stretch", stretch_, {0.02, 50}, "Makes the halo this many times as wide as it is high.")),
        useful({1, 50},
               number("limit", limit_, any_gain, "The most that a pixel emits, so that a firefly makes no blob.")),
        source("silhouette", silhouette_, "A matte that includes hidden parts, which then emit too."),
        source("silhouette-depth", silhouette_depth_,
               "The silhouette's depth; it then emits only where nothing is in front of it."),
        occlusion_.param("Use depth to keep the light off nearer objects."),
    };
  }

  void check() const override {
    if (silhouette_depth_ && !silhouette_) throw usage_error("--silhouette-depth needs --silhouette");
    if (falloff_ && !radius_) throw usage_error("--falloff needs --radius, which says how far the tail reaches");
    if (!radius_) check_compounding(pass_gain_, 2 * iterations_, "--pass-gain");
  }

  bool needs_selection() const override { return !threshold_ && !silhouette_; }

  void want(Needs& needs, const SelectionRequest& selection, bool exact) const override {
    occlusion_.want(needs, exact);
    if (silhouette_) needs.masks.push_back(*silhouette_);
    if (silhouette_depth_) {
      needs.require_scene_depth("--silhouette-depth");
      needs.depths.push_back(*silhouette_depth_);
    }
    for (const SelectionEntry& entry : selection.entries) {
      if (style_of(entry).scale != 1) needs.use(Pass::depth);
    }
  }

  Layer draw(const Stage& stage) const override {
    const std::optional<Rgb> tint = single_color(stage);
    Halo halo = empty_halo(tint);
    // With no selection to say whose an edge pixel is, a bright one belongs to the lamp beside it.
    const Matte fade = stage.selection.given() ? stage.fade : stage.fade_within(1);
    const auto room_for = std::bind_front(&Overflow::room_for, overflow(stage));
    std::array<PlaneSum, 4> sums;
    Matte first;
    for_each_batch(stage, [&](std::vector<Emitter> emitters) {
      if (threshold_) keep_bright(stage, emitters, static_cast<float>(*threshold_));
      if (!first && !emitters.empty()) first = emitters.front().coverage;
      if (fade) fade_emitters(fade, emitters);
      for (int c = 0; c < 4; ++c) {
        if (halo.plane_of[c] == c) sums[c].add(emitted(stage, emitters, c, true, room_for), stage.canvas().grown(1));
      }
    });
    kernels::Rgba light;
    for (int c = 0; c < 4; ++c) light[c] = stage.stored(sums[c].take());
    std::optional<float> limit = limit_;
    if (limit && tint) *limit /= std::max(std::ranges::max(*tint), 1e-6f);
    if (limit || (!tint && !stage.exact)) keep_within(std::span(light).subspan(tint ? 3 : 0, tint ? 1 : 3), limit);
    for (int c = 0; c < 4; ++c) {
      if (halo.plane_of[c] == c) halo.planes[c] = spread_out(stage, std::move(light[c]));
    }

    Layer layer{{}, Layer::Substance::light, Layer::Rule::glow, true};
    if (const Box box = intersect(halo.any().extent(), stage.canvas()); !box.empty()) {
      // The light's depth is that of what it comes from.
      const Matte source = stage.selection.given() && occlusion_.on(stage) ? stage.selection.all() : first;
      halo.held_out = occlusion_.holdout(stage, source, box);
      layer.coats.push_back(coat_of(shared(std::move(halo)), box));
    }
    if (stage.exact) layer.made_opaque = std::make_shared<Plane>(stage.canvas(), 1.0f);
    return layer;
  }

 private:
  /// The colour, if all that emits has the same one: then rgb is alpha times that, and only alpha need be blurred.
  std::optional<Rgb> single_color(const Stage& stage) const {
    std::set<std::optional<Rgb>> colors;
    const auto add = [&](const GlowStyle& one) {
      colors.insert(one.color ? std::optional(stage.working(*one.color)) : std::nullopt);
    };
    for (const Selected& group : stage.selection.groups()) add(style_of(group));
    if (silhouette_ || !stage.selection.given()) add(own_style());
    return colors.size() == 1 && !stage.exact ? *colors.begin() : std::nullopt;
  }

  /// Scaled objects come one at a time, as each has planes as large as its bounds.
  void for_each_batch(const Stage& stage, const std::function<void(std::vector<Emitter>)>& take) const {
    const std::vector<Selected> groups = stage.selection.groups();
    if (std::ranges::all_of(groups, [](const Selected& group) { return style_of(group).scale == 1; })) {
      std::vector<Emitter> emitters = emitters_of(
          groups, [](const Selected& group) { return style_of(group).color; }, !threshold_ && !stage.fade);
      for (Emitter& emitter : emitters) find_own_color(stage, emitter, threshold_.has_value());
      take(std::move(emitters));
    } else {
      for (const Selected& object : stage.selection.objects(true)) {
        Emitter whole{object.coverage(), style_of(object).color};
        find_own_color(stage, whole, true);
        take(scaled_emitters(stage, whole, style_of(object).scale));
      }
    }
    if (silhouette_) {
      Plane hidden = beyond(*stage.selection.mask(*silhouette_), *stage.selection.all());
      if (silhouette_depth_) hide_behind_scene(stage, hidden, stage.scene.depths.at(*silhouette_depth_)->z);
      take({{shared(std::move(hidden)), own_style().color}});
    } else if (!stage.selection.given()) {
      take({{shared(Plane(stage.canvas(), 1.0f)), own_style().color}});
    }
  }

  /// The picture's edge pixels are already thinned by coverage. The shader's formula multiplies by it again, so that a
  /// thin object pulses as it moves; --radius does not. Scaling and thresholds need the colour `as_planes`.
  void find_own_color(const Stage& stage, Emitter& emitter, bool as_planes) const {
    if (!radius_ || emitter.pass != nullptr || (emitter.color && !threshold_)) return;
    emitter.own_edges = unmix(stage.below.color, *emitter.coverage);
    if (!as_planes) return;
    emitter.own_color = std::make_shared<kernels::Vectors>();
    for (int c = 0; c < 3; ++c) {
      Plane& own = (*emitter.own_color)[c] = Plane(emitter.coverage->box(), stage.below.color[c].view());
      for (const kernels::OwnColor& edge : emitter.own_edges) *own.at(edge.x, edge.y) = edge.rgb[c];
    }
    emitter.own_edges.clear();
  }

  Halo empty_halo(const std::optional<Rgb>& tint) const {
    Halo halo;
    halo.gains.fill(static_cast<float>(strength_));
    if (threshold_) {  // This light has no body: it adds to the picture, and neither dims nor covers it.
      halo.plane_of[3] = 0;
      halo.gains[3] = 0;
    }
    if (tint) halo.plane_of.fill(3);
    for (int c = 0; c < 3 && tint; ++c) halo.gains[c] *= (*tint)[c];
    return halo;
  }

  Overflow overflow(const Stage& stage) const {
    if (stage.exact) return {stage.canvas(), 0, 0};
    const double broad = radius_ ? stage.pixels(*radius_) / 3
                                 : stage.pixels(spread_) * iterations_ * (1 + growth_ * (iterations_ - 1) / 2);
    return {stage.canvas(), std::max(broad / (stage.aspect() / stretch_), 1.0), std::max(broad, 1.0)};
  }

  kernels::SoftImage spread_out(const Stage& stage, Plane light) const {
    const double aspect = stage.aspect() / stretch_;
    overflow(stage).fill(light);
    const Box limits = unite(stage.canvas(), light.box());
    if (radius_) stage.pixels_across(*radius_ * stretch_);  // It must be within the limit both ways.
    if (falloff_) return kernels::power_bloom(light.view(limits), stage.pixels(*radius_), *falloff_, aspect);
    if (radius_) return kernels::bloom(light.view(limits), stage.pixels(*radius_), aspect);
    for (int round = 0; round < iterations_; ++round) {
      const auto taps = [&](double step) {
        return kernels::seven_taps(kernels::glow_weights, step * (1 + round * growth_), static_cast<float>(pass_gain_));
      };
      light = blur_passes(stage, light.view(limits), taps(stage.pixels_across(spread_ * stretch_)),
                          taps(stage.pixels(spread_)), FirstPass::down);
    }
    return {std::move(light), limits, {}};
  }

  double strength_ = 1, pass_gain_ = 1, spread_ = 3, growth_ = 1, stretch_ = 1;
  int iterations_ = 3;
  std::optional<double> radius_, threshold_, falloff_, limit_;
  std::optional<Source> silhouette_, silhouette_depth_;
  Occlusion occlusion_{false};
};

}  // namespace

EffectType glow_effect() {
  EffectType type{"glow", "Make objects, or whatever is bright, give off a halo.",
                  "--select 'Lamp*' --color '#ffb050' --radius 40", make_effect<Glow>};
  type.replaces = {{"radius", {"pass-gain", "iterations", "spread", "growth"}}};
  return type;
}

}  // namespace limn
