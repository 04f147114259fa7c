#include "core/effects/effect.h"

#include "core/effects/shared/emitter.h"
#include "core/effects/shared/frost.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

/// Each channel blurred, or empty where that would change nothing.
struct Blurred {
  std::array<kernels::SoftImage, 4> channels;
  kernels::SoftImage weight;  ///< What to divide them by, or empty.
  std::optional<kernels::Resampler> enlarger;
};

/// How much each pixel feeds a blur that holds out the rest. An edge pixel has the other side's colour in it, so it
/// counts only where there is nothing purer: by its coverage to the eighth.
Plane purity(const Plane& matte) {
  Plane weight = matte.copy();
  kernels::for_each_row(weight.box(), [&](int y) {
    for (int i = 0; i < 3; ++i) kernels::multiply(weight.row(y), weight.row(y), 1, weight.row(y), weight.box().width());
  });
  return weight;
}

class Blur final : public Effect {
 public:
  Params params() override {
    Params all = frost_.params();
    all.push_back(
        flag("hold-out", hold_out_, "Only selected pixels feed the blur, so what stays sharp leaves no halo."));
    return all;
  }

  bool needs_selection() const override { return hold_out_; }

  Layer draw(const Stage& stage) const override {
    const Matte matte = stage.selection.given() ? stage.selection.all() : nullptr;
    const Box region = matte ? matte->box() : stage.canvas();
    if (region.empty()) return {};
    const auto rows = [blurred = shared(blur(stage, matte, region)), matte, region, &stage](int y0, int y1,
                                                                                            Brush& brush) {
      Plane working = blurred->enlarger ? blurred->enlarger->scratch() : Plane(),
            scratch = Plane::scratch(region.width());
      for (int y = y0; y < y1; ++y) {
        const auto read = [&](const kernels::SoftImage& soft, float* draft) {
          return soft.plane.empty() ? nullptr : blurred->enlarger->read_row(soft.view(), y, working, draft);
        };
        const float* weight = read(blurred->weight, scratch.row(0));
        Brush::Rows color{};
        for (int c = 0; c < 4; ++c) {
          float* draft = brush.draft(c, y);
          color[c] = read(blurred->channels[c], draft);
          if (color[c] == nullptr) {
            color[c] = stage.below.color[c].at(region.x0, y);
          } else if (weight != nullptr) {
            kernels::divide(std::exchange(color[c], draft), weight, draft, region.width());
          }
        }
        brush.lay(y, matte ? matte->row(y) : nullptr, color);
      }
    };
    return {{{.box = region, .draw = rows, .solid = !matte}}, Layer::Substance::filter};
  }

 private:
  Blurred blur(const Stage& stage, const Matte& matte, const Box& region) const {
    Blurred blurred;
    const auto soften = [&](const Plane& plane) {
      kernels::SoftImage soft = frost_.soften(stage, stage.view(plane).cropped(region.grown(frost_.reach(stage))));
      if (!blurred.enlarger) blurred.enlarger.emplace(soft.enlarger(region));
      return soft;
    };
    const Plane weight = hold_out_ ? purity(*matte) : Plane();
    if (hold_out_) blurred.weight = soften(weight);
    for (int c = 0; c < 4; ++c) {
      const Plane& channel = stage.below.color[c];
      if ((!matte || hold_out_) && is_uniform(channel)) continue;  // So an opaque frame stays exactly opaque.
      blurred.channels[c] = hold_out_ ? soften(product(weight, channel)) : soften(channel);
    }
    return blurred;
  }

  Frost frost_;
  bool hold_out_ = false;
};

}  // namespace

EffectType blur_effect() { return {"blur", "Blur the frame, or objects in it.", "--sigma 8", make_effect<Blur>}; }

}  // namespace limn
