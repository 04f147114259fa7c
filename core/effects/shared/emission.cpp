#include "core/effects/shared/emission.h"

#include "kernels/color/blend.h"
#include "kernels/filter/convolve.h"
#include "kernels/filter/resample.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/reading/occlusion.h"

namespace limn {
namespace {

/// In coordinates where pixel i spans i..i+1.
using Centre = std::pair<double, double>;

std::optional<Centre> centroid(const Plane& matte) {
  double total = 0, x_sum = 0, y_sum = 0;
  for (int y = matte.box().y0; y < matte.box().y1; ++y) {
    for (int x = matte.box().x0; x < matte.box().x1; ++x) {
      const double coverage = *matte.at(x, y);
      total += coverage;
      x_sum += coverage * (x + 0.5);
      y_sum += coverage * (y + 0.5);
    }
  }
  return total > 0 ? std::optional(std::pair(x_sum / total, y_sum / total)) : std::nullopt;
}

}  // namespace

void hide_behind_scene(const Stage& stage, Plane& coverage, const Plane& depth) {
  const Depth* scene = stage.scene.depth.get();
  if (scene == nullptr) return;
  const Box& box = coverage.box();
  kernels::for_each_row(box, [&](int y) {
    for (int x = box.x0; x < box.x1; ++x) {
      if (is_nearer(*scene, *depth.at(x, y), x, y)) *coverage.at(x, y) = 0;
    }
  });
}

namespace {

Emitter scaled_emitter(const Stage& stage, const Emitter& object, const Matte& matte, double scale,
                       const Centre& centre) {
  const double shrink = 1 / scale;
  const kernels::Mapping to_source{{shrink, centre.first * (1 - shrink)}, {shrink, centre.second * (1 - shrink)}};
  const Box source = intersect(matte->box().grown(1), stage.canvas());
  const Box region = intersect(to_source.inverse().beneath(source), stage.canvas());
  // Past the canvas the object is unknown, so shrinking must not draw in the clamped border.
  const auto moved = [&](const Plane& plane) {
    return resample(plane.view(scale < 1 ? stage.canvas().grown(1) : stage.canvas()), kernels::Filter::bilinear,
                    to_source, region);
  };
  const Plane scaled = moved(*matte);

  Plane emitting = scaled.copy();
  if (const Depth* scene = stage.scene.depth.get(); scene != nullptr && !region.empty()) {
    const Plane added = beyond(scaled, *matte), own_depth = kernels::object_depth(stage.view(*matte), *scene, source);
    Plane visible = added.copy();
    hide_behind_scene(stage, visible, resample(own_depth.view(), kernels::Filter::nearest, to_source, region));
    kernels::for_each_row(region, [&](int y) {
      kernels::add_scaled(visible.row(y), added.row(y), -1, visible.row(y), region.width());
      kernels::add_scaled(emitting.row(y), visible.row(y), 1, emitting.row(y), region.width());
    });
  }
  Emitter emitter{std::make_shared<Plane>(std::move(emitting)), object.color};
  if (stage.fade) {
    Plane fade = moved(product(*matte, *stage.fade));
    kernels::for_each_row(region,
                          [&](int y) { kernels::divide(fade.row(y), scaled.row(y), fade.row(y), region.width()); });
    emitter.fade = shared(std::move(fade));
  }
  if (object.color && !object.own_color) return emitter;
  emitter.own_color = std::make_shared<kernels::Vectors>();
  for (int c = 0; c < 3; ++c) {
    const Plane& color = object.own_color ? (*object.own_color)[c] : stage.below.color[c];
    (*emitter.own_color)[c] = resample(color.view(), kernels::Filter::bilinear, to_source, region);
  }
  return emitter;
}

/// In a scene that wraps, a column within half a turn of the display window's left edge, as far from the object as any.
int farthest_column(const Scene& scene, const Plane& matte) {
  const int period = scene.display.width(), first = scene.display.x0 - period / 2;
  const auto is_empty = [&](int x) {
    return nonzero_bounds(Plane({x, matte.box().y0, x + 1, matte.box().y1}, matte.view(scene.canvas))).empty();
  };
  int longest = 0, middle = period / 2;
  for (int i = 0, run = 0; i < 2 * period; ++i) {
    run = is_empty(first + i % period) ? run + 1 : 0;
    if (run > longest) std::tie(longest, middle) = std::pair(run, i - run / 2);
  }
  return first + middle % period;
}

}  // namespace

std::vector<Emitter> scaled_emitters(const Stage& stage, const Emitter& object, double scale) {
  const Plane& matte = *object.coverage;
  // Where the scene wraps, the matte holds the object more than once, and each copy grows about its own centre.
  const int period = stage.scene.wraps && scale != 1 ? stage.scene.display.width() : 0;
  const int cut = period > 0 ? farthest_column(stage.scene, matte) : 0;
  const auto copy = [&](int shift) {
    if (period == 0) return object.coverage;
    const Box turn{cut + shift, matte.box().y0, cut + shift + period, matte.box().y1};
    return shared(Plane(intersect(turn, matte.box()), matte.view()));
  };
  const std::optional<Centre> centre = scale != 1 ? centroid(*copy(0)) : std::nullopt;
  if (!centre) return {object};
  std::vector<Emitter> emitters;
  for (const int shift : std::set{-period, 0, period})
    emitters.push_back(scaled_emitter(stage, object, copy(shift), scale, {centre->first + shift, centre->second}));
  return emitters;
}

void keep_bright(const Stage& stage, std::vector<Emitter>& emitters, float threshold) {
  for (Emitter& emitter : emitters) {
    const Box box = emitter.coverage->box();
    const auto own = [&](int c, int y) {
      return (emitter.own_color ? (*emitter.own_color)[c] : stage.below.color[c]).at(box.x0, y);
    };
    Plane brightness(box);
    kernels::for_each_row(box, [&](int y) {
      kernels::maximum(own(0, y), own(1, y), brightness.row(y), box.width());
      kernels::maximum(own(2, y), brightness.row(y), brightness.row(y), box.width());
    });
    Plane gate = dilate(brightness.view(), 1);
    kernels::for_each_row(box, [&](int y) {
      kernels::threshold_gate(gate.row(y), threshold, gate.row(y), box.width());
      kernels::multiply(gate.row(y), emitter.coverage->row(y), 1, gate.row(y), box.width());
      if (emitter.color) kernels::multiply(gate.row(y), brightness.row(y), 1, gate.row(y), box.width());
    });
    emitter.coverage = std::make_shared<Plane>(nonzero_bounds(gate), gate.view());
  }
}

void keep_within(std::span<Plane> channels, std::optional<float> limit) {
  const Box& box = channels.front().box();
  const int width = box.width();
  kernels::for_each_strip(box, [&](int y0, int y1) {
    const std::vector<float> zeros(width), limits(width, limit.value_or(0));
    std::vector<float> gain(width);
    for (int y = y0; y < y1; ++y) {
      for (Plane& channel : channels) kernels::maximum(channel.row(y), zeros.data(), channel.row(y), width);
      if (!limit) continue;
      gain = limits;
      for (const Plane& channel : channels) kernels::maximum(channel.row(y), gain.data(), gain.data(), width);
      kernels::divide(limits.data(), gain.data(), gain.data(), width);
      for (Plane& channel : channels) kernels::multiply(channel.row(y), gain.data(), 1, channel.row(y), width);
    }
  });
}

namespace {

/// What goes on past a border pixel, from which `count` pixels lead inwards, `step` floats apart: the mean of the light
/// on that way, times the square of how evenly it is spread. Nearer pixels count more, so it changes smoothly as a
/// light moves. The plane holds only the first `held`.
float light_beyond(const float* border, std::ptrdiff_t step, int held, int count, double reach) {
  double total = 0, sum = 0, squares = 0;
  for (int i = 0; i < count && i < reach; ++i) {
    const double weight = reach - i, value = i < held ? border[i * step] : 0;
    total += weight;
    sum += weight * value;
    squares += weight * value * value;
  }
  if (squares <= 0) return 0;
  const double evenness = sum * sum / (total * squares);
  return static_cast<float>(sum / total * evenness * evenness);
}

}  // namespace

Box Overflow::room_for(Box box) const {
  if (box.empty()) return box;
  if (box.x0 - canvas.x0 < across) box.x0 = canvas.x0 - 1;
  if (canvas.x1 - box.x1 < across) box.x1 = canvas.x1 + 1;
  if (box.y0 - canvas.y0 < down) box.y0 = canvas.y0 - 1;
  if (canvas.y1 - box.y1 < down) box.y1 = canvas.y1 + 1;
  return box;
}

void Overflow::fill(Plane& light) const {
  const Box box = light.box(), within = intersect(box, canvas);
  const auto go_on = [&](float* past, std::ptrdiff_t step, bool is_upright) {
    *past = is_upright ? light_beyond(past + step, step, within.height(), canvas.height(), down)
                       : light_beyond(past + step, step, within.width(), canvas.width(), across);
  };
  kernels::for_each_row(within, [&](int y) {
    if (box.x0 < canvas.x0) go_on(light.at(box.x0, y), 1, false);
    if (box.x1 > canvas.x1) go_on(light.at(canvas.x1, y), -1, false);
  });
  kernels::for_each_index(box.width(), 256, [&](int i) {
    if (box.y0 < canvas.y0) go_on(light.at(box.x0 + i, box.y0), light.stride(), true);
    if (box.y1 > canvas.y1) go_on(light.at(box.x0 + i, canvas.y1), -light.stride(), true);
  });
}

}  // namespace limn
