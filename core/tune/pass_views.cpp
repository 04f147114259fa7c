#include "core/tune/pass_views.h"

#include <atomic>
#include <bit>

#include "core/run/display.h"
#include "core/scene/reading.h"
#include "kernels/color/color.h"
#include "kernels/image/packing.h"
#include "kernels/image/parallel.h"

namespace limn::tune {
namespace {

std::uint8_t* levels_at(std::string& pixels, const Box& box, int y) {
  return reinterpret_cast<std::uint8_t*>(pixels.data()) + std::int64_t{4} * box.width() * (y - box.y0);
}

/// An opaque picture. `fill` makes the red, green and blue of row y in the first rows of `scratch`.
Pixels pack(const Box& box, const std::function<void(int y, Plane& scratch)>& fill) {
  const auto pixels = std::make_shared<std::string>(4 * box.area(), '\0');
  kernels::for_each_strip(box, [&](int y0, int y1) {
    Plane scratch({0, 0, box.width(), 4}, 1.0f);
    for (int y = y0; y < y1; ++y) {
      const std::array<const float*, 4> rows{scratch.row(0), scratch.row(1), scratch.row(2), scratch.row(3)};
      fill(y, scratch);
      kernels::floats_to_levels(rows, levels_at(*pixels, box, y), box.width());
    }
  });
  return pixels;
}

/// Into the rows that it has of `pixels`, which cover `box`.
void write_levels(Picture& part, const OutputPlan& plan, const OutputColor& color, const Box& box,
                  std::string& pixels) {
  // Opaque colour is straight already. Only dither would show that it is then clamped later.
  const bool is_opaque = is_uniform(part.color[3]) && *part.color[3].row(part.canvas.y0) == 1;
  color.prepare(part, part.has_alpha && (!is_opaque || plan.options.dither));
  if (plan.options.dither) dither(part);
  if (!part.has_alpha) part.color[3] = Plane(part.canvas, 1.0f);
  for (int y = part.display.y0; y < part.display.y1; ++y) {
    const kernels::RgbaRow row = at(part.color, box.x0, y);
    const std::array<const float*, 4> rows{row[0], row[1], row[2], row[3]};
    kernels::floats_to_levels(rows, levels_at(pixels, box, y), box.width());
  }
}

Pixels paint(const Box& box, const std::function<Rgb(int x, int y)>& color) {
  return pack(box, [&](int y, Plane& scratch) {
    for (int x = box.x0; x < box.x1; ++x) {
      const Rgb rgb = color(x, y);
      for (int c = 0; c < 3; ++c) scratch.row(c)[x - box.x0] = rgb[c];
    }
  });
}

/// From white for the nearest surface to dark grey for the farthest. The background is black.
Pixels depth_pixels(const Box& box, const Plane& depth) {
  float nearest = kernels::background_depth, farthest = -kernels::background_depth;
  for (int y = box.y0; y < box.y1; ++y) {
    for (const float z : std::span(depth.at(box.x0, y), box.width())) {
      nearest = std::min(nearest, z);
      if (z < kernels::background_depth) farthest = std::max(farthest, z);
    }
  }
  const auto nearness = [&](float z) { return nearest > 0 ? 1 / z : -z; };
  return paint(box, [&](int x, int y) {
    const float z = *depth.at(x, y);
    if (z > farthest) return Rgb{};
    const float shade =
        z > nearest ? 1 - 0.8f * (nearness(nearest) - nearness(z)) / (nearness(nearest) - nearness(farthest)) : 1;
    return Rgb{shade, shade, shade};
  });
}

Pixels id_pixels(const Box& box, const IdPass& pass) {
  const kernels::Coverage objects = pass.coverage(pass.canvas());
  return paint(box, [&](int x, int y) {
    const Id id = objects.label({x, y}), mixed = id * 2654435761U;
    const auto channel = [&](int shift) { return 0.25f + static_cast<float>(mixed >> shift & 255) / 340; };
    return id == 0 ? Rgb{} : Rgb{channel(24), channel(16), channel(8)};
  });
}

Pixels albedo_pixels(const Picture& plate, const kernels::Rgba& albedo) {
  const Box& box = plate.display;
  return pack(box, [&](int y, Plane& scratch) {
    for (int c = 0; c < 3; ++c) std::copy_n(albedo[c].at(box.x0, y), box.width(), scratch.row(c));
    convert(plate.encoding.space, ColorSpace::srgb(), {scratch.row(0), scratch.row(1), scratch.row(2)}, box.width());
  });
}

/// The one that covers most of the pixel.
std::optional<Id> id_at(const IdPass& pass, int x, int y) {
  if (!pass.canvas().contains(x, y)) return std::nullopt;
  const IdPass::Run* best = nullptr;
  for (const std::vector<IdPass::Run>& rank : pass.ranks_at(y)) {
    for (const IdPass::Run& run : rank) {
      if (x >= run.x0 && x < run.x1 && (best == nullptr || run.coverage > best->coverage)) best = &run;
    }
  }
  return best != nullptr ? std::optional(best->id) : std::nullopt;
}

Json describe(const IdLayer& layer, const IdLayer::Thing& thing) {
  return {{"name", thing.name},
          {"select", thing.select},
          {"layer", layer.label},
          {"cryptomatte", layer.cryptomatte},
          {"shadowed", thing.shadowed}};
}

}  // namespace

OutputColor page_color(const Picture& picture, const OutputPlan& plan) {
  return {{.space = picture.stored.space, .file = "the frame"}, plan, io::SampleType::uint8};
}

Pixels display_pixels(const Picture& picture, const OutputPlan& plan) {
  constexpr int strip_height = 8;  // A strip stays in the cache from its copy to its levels.
  const Box& box = picture.display;
  const auto pixels = std::make_shared<std::string>(4 * box.area(), '\0');
  const OutputColor color = page_color(picture, plan);
  std::atomic<bool> is_finite = true;
  kernels::for_each_strip(box, [&](int y0, int y1) {
    for (int y = y0; y < y1 && is_finite; y += strip_height) {
      Picture strip = picture.cut({box.x0, y, box.x1, std::min(y + strip_height, y1)});
      strip.hold_alpha(AlphaKind::premultiplied);
      for (Plane& channel : strip.color) {
        if (kernels::replace_non_finite(channel) > 0) is_finite = false;
      }
      write_levels(strip, plan, color, box, *pixels);
    }
  });
  if (is_finite) return pixels;
  Picture whole = picture.copy();  // A bad pixel is filled from neighbours that may be in another strip.
  whole.hold_alpha(AlphaKind::premultiplied);
  for (Plane& channel : whole.color) kernels::replace_non_finite(channel);
  write_levels(whole, plan, color, box, *pixels);
  return pixels;
}

std::vector<std::string> pass_names(OpenFrame& frame) {
  const Scene& scene = frame.survey();
  std::vector<std::string> names{"plate"};
  if (frame.plate().has_alpha) names.emplace_back("alpha");
  if (scene.depth) names.emplace_back("depth");
  if (scene.normals) names.emplace_back("normal");
  if (scene.albedo) names.emplace_back("albedo");
  for (const IdLayer& layer : frame.id_layers()) names.push_back(layer.label);
  if (scene.depth || scene.objects("") != nullptr)
    names.insert(names.end(), reading_view_names.begin(), reading_view_names.end());
  return names;
}

Pixels pass_pixels(OpenFrame& frame, const std::string& name, const OutputPlan& plan) {
  const Picture& plate = frame.plate();
  if (name == "plate") return display_pixels(plate, plan);
  const Scene& scene = frame.survey();
  const auto channels = [&](const Plane& r, const Plane& g, const Plane& b, float gain, float offset) {
    return paint(plate.display, [&](int x, int y) {
      return Rgb{*r.at(x, y) * gain + offset, *g.at(x, y) * gain + offset, *b.at(x, y) * gain + offset};
    });
  };
  if (name == "alpha") return channels(plate.color[3], plate.color[3], plate.color[3], 1, 0);
  if (std::ranges::count(reading_view_names, name) > 0) {
    const Plane view = reading_view(scene, name);
    return channels(view, view, view, 1, 0);
  }
  if (name == "depth" && scene.depth) return depth_pixels(plate.display, scene.depth->z);
  if (name == "normal" && scene.normals)
    return channels(scene.normals->xyz[0], scene.normals->xyz[1], scene.normals->xyz[2], 0.5f, 0.5f);
  if (name == "albedo" && scene.albedo) return albedo_pixels(plate, *scene.albedo);
  for (const IdLayer& layer : frame.id_layers()) {
    if (layer.label == name) return id_pixels(plate.display, *layer.pass);
  }
  throw file_error("{}: it has no {} pass", scene.name, name);
}

Json probe(OpenFrame& frame, const Picture* result, int x, int y) {
  const Scene& scene = frame.survey();
  Json values = Json::object(), things = Json::array();
  const auto add = [&](const char* name, std::span<const Plane> planes) {
    for (const Plane& plane : planes) values[name].push_back(plane.view().value(x, y));
  };
  if (result != nullptr) add("result", result->color);
  add("plate", frame.plate().color);
  if (scene.depth && scene.depth->z.view().value(x, y) < kernels::background_depth) add("depth", {&scene.depth->z, 1});
  if (scene.normals) add("normal", scene.normals->xyz);
  for (const IdLayer& layer : frame.id_layers()) {
    const std::optional<Id> id = id_at(*layer.pass, x, y);
    if (id && layer.things.contains(*id)) things.push_back(describe(layer, layer.things.at(*id)));
  }
  return {{"values", values}, {"things", things}};
}

Json list_things(OpenFrame& frame) {
  frame.survey();
  Json things = Json::array();
  for (const IdLayer& layer : frame.id_layers()) {
    for (const auto& [id, thing] : layer.things) things.push_back(describe(layer, thing));
  }
  return things;
}

}  // namespace limn::tune
