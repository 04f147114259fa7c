#include "core/scene/layer.h"

#include <limits>

#include "core/scene/coat_sum.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

using kernels::Blend;
using Substance = Layer::Substance;

bool is_opaque(const Picture& picture) {
  return *picture.color[3].row(picture.canvas.y0) == 1 && is_uniform(picture.color[3]);
}

/// One layer on its way into one picture.
struct Application {
  Picture& picture;
  Layer::Rule rule;
  Compositing how;
  bool alone, keeps_alpha;
  Substance tracked;  ///< What to record in the picture; nothing for a filter.
};

/// Where a layer, as one coat, meets the picture.
class PictureBrush final : public Brush {
 public:
  PictureBrush(const Application& job, const Coat& coat, const Box& box)
      : job_(job),
        coat_(coat),
        box_(box),
        opacity_(coat.opacity * job.how.mix),
        replaces_(coat.solid && job.rule == Layer::Rule::paint && opacity_ == 1 && !job.how.blend &&
                  job.how.fade == nullptr && coat.gains == kernels::ColorRow().gains && box == coat.box &&
                  !job.keeps_alpha && job.tracked == Substance::filter) {}

  float* draft(int c, int y) override {
    if (replaces_) return job_.picture.color[c].at(box_.x0, y);
    if (drafts_.empty()) drafts_ = Plane::scratch(coat_.box.width(), 4);
    return drafts_.row(c);
  }

  void lay(int y, const float* amount, const Rows& color) override {
    const kernels::RgbaRow target = at(job_.picture.color, box_.x0, y);
    if (replaces_) return replace(target, color);
    const auto clipped = [&](const float* row) { return row != nullptr ? row + (box_.x0 - coat_.box.x0) : nullptr; };
    const kernels::ColorRow top{{clipped(color[0]), clipped(color[1]), clipped(color[2]), clipped(color[3])},
                                coat_.gains};
    const float* fade = job_.how.fade != nullptr ? job_.how.fade->at(box_.x0, y) : nullptr;
    if (job_.tracked == Substance::light || fade != nullptr) remember(target);
    apply(target, top, clipped(amount));
    if (fade != nullptr) take_back(target, fade);
    if (job_.tracked == Substance::light) mark_light(target, y);
    if (job_.tracked == Substance::paint) mark_paint(top, clipped(amount), fade, y);
  }

  void mend(const Mend& mend) override {
    if (job_.how.blend.value_or(Blend::over) != Blend::over || !box_.contains(mend.x, mend.y)) return;
    const float fade = job_.how.fade != nullptr ? *job_.how.fade->at(mend.x, mend.y) : 1;
    const float share = opacity_ * fade * (job_.alone ? mend.share_alone : 1);
    for (int c = 0; c < (job_.alone ? 3 : 4); ++c) *job_.picture.color[c].at(mend.x, mend.y) += share * mend.shift[c];
  }

 private:
  void replace(const kernels::RgbaRow& target, const Rows& color) const {
    for (int c = 0; c < 4; ++c) {
      if (color[c] != target[c]) std::copy_n(color[c], box_.width(), target[c]);
    }
  }

  void apply(kernels::RgbaRow target, const kernels::ColorRow& top, const float* amount) const {
    if (job_.how.blend) return blend(*job_.how.blend, target, top, amount, coat_.opacity, job_.how.mix, box_.width());
    if (job_.rule == Layer::Rule::light) return add_light(target, top, amount, opacity_, box_.width());
    if (job_.rule == Layer::Rule::glow) return add_glow(target, top, opacity_, box_.width());
    if (job_.keeps_alpha) target[3] = nullptr;
    paint(target, top, amount, opacity_, box_.width());
  }

  void remember(const kernels::RgbaRow& target) {
    if (before_.empty()) before_ = Plane::scratch(box_.width(), 5);
    for (int c = 0; c < 4; ++c) std::copy_n(target[c], box_.width(), before_.row(c));
  }

  float* spare_row() { return before_.row(4); }

  /// Some rules are not linear in the amount, so fading mixes their result with what was there.
  void take_back(const kernels::RgbaRow& target, const float* fade) {
    kernels::scale_and_offset(fade, -1, 1, spare_row(), box_.width());
    kernels::paint(target, {{before_.row(0), before_.row(1), before_.row(2), before_.row(3)}}, spare_row(), 1,
                   box_.width());
  }

  void mark_light(const kernels::RgbaRow& target, int y) const {
    for (int c = 0; c < 4; ++c)
      kernels::mark_rises(before_.row(c), target[c], job_.picture.substances->lit.at(box_.x0, y), box_.width());
  }

  void mark_paint(const kernels::ColorRow& top, const float* amount, const float* fade, int y) {
    if (fade != nullptr && amount != nullptr) kernels::multiply(amount, fade, 1, spare_row(), box_.width());
    if (fade != nullptr) amount = amount != nullptr ? spare_row() : fade;
    kernels::paint({nullptr, nullptr, nullptr, job_.picture.substances->painted.at(box_.x0, y)}, top, amount, opacity_,
                   box_.width());
  }

  const Application& job_;
  const Coat& coat_;
  Box box_;
  float opacity_;
  bool replaces_;
  Plane drafts_, before_;
};

/// Makes room for the record, unless nothing will need it.
Substance start_tracking(Picture& picture, const Layer& layer, const std::optional<Blend>& mode) {
  if (!picture.substances || mode == Blend::multiply || is_opaque(picture)) return Substance::filter;
  const Substance substance = mode == Blend::add || mode == Blend::screen ? Substance::light : layer.substance;
  Plane& record = substance == Substance::light ? picture.substances->lit : picture.substances->painted;
  if (substance != Substance::filter && record.empty()) record = Plane(picture.canvas, 0.0f);
  return substance;
}

void lay_layer(Picture& picture, const Layer& layer, const Compositing& how, bool alone) {
  assert(layer.rule != Layer::Rule::glow || layer.coats.size() <= 1);
  Application job{
      picture, layer.rule, how, alone, layer.keeps_alpha && !alone, start_tracking(picture, layer, how.blend)};
  if (layer.is_faded || layer.fade) job.how.fade = layer.fade.get();
  const float most = layer.rule == Layer::Rule::paint ? 1 : std::numeric_limits<float>::max();
  const Coat coat = layer.coats.size() == 1 ? layer.coats.front() : sum_of(layer.coats, picture.canvas, most);
  const Box box = intersect(coat.box, picture.canvas);
  kernels::for_each_strip(box, [&](int y0, int y1) {
    PictureBrush brush(job, coat, box);
    coat.draw(y0, y1, brush);
  });
}

}  // namespace

Coat flat_coat(Matte coverage, const Rgb& color, float opacity) {
  const Box box = coverage->box();
  const auto draw = [coverage = std::move(coverage)](int y0, int y1, Brush& brush) {
    for (int y = y0; y < y1; ++y) brush.lay(y, coverage->row(y));
  };
  return {box, draw, {color[0], color[1], color[2], 1}, opacity};
}

void composite(Picture& picture, const Layer& layer, const Compositing& how) {
  lay_layer(picture, layer, how, false);
  if (!layer.made_opaque) return;
  const Box box = intersect(layer.made_opaque->box(), picture.canvas);
  kernels::for_each_row(box, [&](int y) {
    const float* amount = layer.made_opaque->at(box.x0, y);
    std::vector<float> faded(how.fade != nullptr ? box.width() : 0);
    if (how.fade != nullptr) kernels::multiply(amount, how.fade->at(box.x0, y), 1, faded.data(), box.width());
    kernels::paint({nullptr, nullptr, nullptr, picture.color[3].at(box.x0, y)}, {},
                   faded.empty() ? amount : faded.data(), how.mix, box.width());
  });
}

Picture isolate(const Picture& below, const Layer& layer, const Compositing& how) {
  Picture alone = below.transparent();
  add_isolated(alone, layer, how);
  return alone;
}

void add_isolated(Picture& alone, const Layer& layer, const Compositing& how) { lay_layer(alone, layer, how, true); }

}  // namespace limn
