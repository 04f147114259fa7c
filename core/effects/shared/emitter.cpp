#include "core/effects/shared/emitter.h"

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

/// Up to this many colours, a matte for each is quicker than a pass over the IDs for each channel.
constexpr std::size_t few = 4;

float gain_of(const Stage& stage, const Color& color, int channel, bool premultiplied) {
  if (channel == 3) return color.opacity;
  return stage.working(color)[channel] * (premultiplied ? color.opacity : 1);
}

/// What the emitter adds to a channel: the product of these.
struct Term {
  Matte coverage;
  float gain = 1;
  const Plane* color = nullptr;
};

Term term_of(const Stage& stage, const Emitter& emitter, int channel, bool premultiplied) {
  if (emitter.pass != nullptr) {
    std::map<Id, float> gains;
    for (const auto& [id, color] : emitter.table)
      gains.emplace_hint(gains.end(), id, gain_of(stage, color, channel, premultiplied));
    return {shared(emitter.pass->weighted(gains))};
  }
  if (emitter.color) return {emitter.coverage, gain_of(stage, *emitter.color, channel, premultiplied)};
  if (channel == 3) return {emitter.coverage};
  return {emitter.coverage, 1, emitter.own_color ? &(*emitter.own_color)[channel] : &stage.below.color[channel]};
}

Matte total_coverage(const std::vector<Matte>& mattes) {
  if (mattes.size() == 1) return mattes.front();
  Box bounds;
  for (const Matte& matte : mattes) bounds = unite(bounds, matte->box());
  Plane total(bounds, 0.0f);
  for (const Matte& matte : mattes) add_to(total, *matte);
  return shared(std::move(total));
}

}  // namespace

std::vector<Emitter> emitters_of(const std::vector<Selected>& selection,
                                 const std::function<std::optional<Color>(const Selected&)>& color_of, bool tabled) {
  std::vector<std::pair<std::optional<Color>, std::vector<Matte>>> by_color;
  Emitter crowd;
  std::set<Id> members;
  for (const Selected& item : selection) {
    const std::optional<Color> color = color_of(item);
    const bool fits = item.pass != nullptr && color && (crowd.pass == nullptr || crowd.pass == item.pass);
    if (!tabled || selection.size() <= few || !fits) {
      auto alike = std::ranges::find_if(by_color, [&](const auto& known) { return known.first == color; });
      if (alike == by_color.end()) alike = by_color.insert(alike, {color, {}});
      alike->second.push_back(item.coverage());
      continue;
    }
    crowd.pass = item.pass;
    members.insert(item.ids.begin(), item.ids.end());
    for (const Id id : item.ids) crowd.table.emplace(id, *color);
  }
  std::vector<Emitter> emitters;
  emitters.reserve(by_color.size() + 1);
  for (const auto& [color, mattes] : by_color) emitters.push_back({total_coverage(mattes), color});
  if (crowd.pass == nullptr) return emitters;
  crowd.coverage = crowd.pass->matte(members);
  emitters.push_back(std::move(crowd));
  return emitters;
}

Plane product(const Plane& plane, const Plane& factor) {
  const Box& box = plane.box();
  Plane out(box);
  kernels::for_each_row(
      box, [&](int y) { kernels::multiply(plane.row(y), factor.at(box.x0, y), 1, out.row(y), box.width()); });
  return out;
}

void add_to(Plane& sum, const Plane& more) {
  const Box& box = more.box();
  kernels::for_each_row(
      box, [&](int y) { kernels::add_scaled(sum.at(box.x0, y), more.row(y), 1, sum.at(box.x0, y), box.width()); });
}

void fade_emitters(const Matte& fade, std::vector<Emitter>& emitters) {
  for (Emitter& emitter : emitters)
    emitter.coverage = shared(product(*emitter.coverage, emitter.fade ? *emitter.fade : *fade));
}

Plane beyond(const Plane& silhouette, const Plane& matte) {
  const Box& box = silhouette.box();
  Plane extra(box, matte.view(unite(box, matte.box())));
  kernels::for_each_row(box, [&](int y) {
    kernels::add_scaled(silhouette.row(y), extra.row(y), -1, extra.row(y), box.width());
    kernels::saturate_row(extra.row(y), extra.row(y), box.width());
  });
  return extra;
}

Plane emitted(const Stage& stage, const std::vector<Emitter>& emitters, int channel, bool premultiplied,
              const std::function<Box(const Box&)>& room_for) {
  Box bounds;
  std::vector<Term> terms;
  for (const Emitter& emitter : emitters)
    bounds = unite(bounds, terms.emplace_back(term_of(stage, emitter, channel, premultiplied)).coverage->box());
  if (room_for) bounds = room_for(bounds);
  Plane painted(bounds);
  kernels::for_each_row(bounds, [&](int y) {
    std::fill_n(painted.row(y), bounds.width(), 0.0f);
    for (const Term& term : terms) {
      const Box& box = term.coverage->box();
      if (!box.has_row(y)) continue;
      float* out = painted.at(box.x0, y);
      if (term.color == nullptr) {
        kernels::add_scaled(out, term.coverage->row(y), term.gain, out, box.width());
      } else {
        kernels::add_product(term.color->at(box.x0, y), term.coverage->row(y), term.gain, out, box.width());
      }
    }
  });
  for (const Emitter& emitter : channel < 3 ? std::span(emitters) : std::span<const Emitter>()) {
    for (const auto& [x, y, rgb] : emitter.own_edges)
      *painted.at(x, y) += (rgb[channel] - *stage.below.color[channel].at(x, y)) * *emitter.coverage->at(x, y);
  }
  return painted;
}

}  // namespace limn
