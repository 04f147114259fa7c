#include <cmath>

#include "core/inspect/inspection.h"
#include "core/io/general_route.h"
#include "core/scene/reading.h"
#include "kernels/filter/resample.h"
#include "kernels/surface/surface.h"

namespace limn {
namespace {

using Rgb = std::array<float, 3>;
constexpr int tile_size = 360, label_height = 26, gap = 8, columns = 4, most_objects = 24, most_materials = 12;

class Sheet {
 public:
  explicit Sheet(const Box& display)
      : scale_(std::max(display.width(), display.height()) / double{tile_size}),
        tile_{0, 0, std::max(1, static_cast<int>(display.width() / scale_)),
              std::max(1, static_cast<int>(display.height() / scale_))},
        to_frame_{{scale_, 1.0 * display.x0}, {scale_, 1.0 * display.y0}} {}

  const Box& tile() const { return tile_; }
  Plane shrink(const kernels::View& view, kernels::Filter filter = kernels::Filter::area) const {
    return resample(view, filter, to_frame_, tile_);
  }
  /// The frame's pixel under the middle of a tile's, and the value there.
  kernels::Pixel pixel(int x, int y) const {
    return {static_cast<int>(std::floor(to_frame_.x(x + 0.5))), static_cast<int>(std::floor(to_frame_.y(y + 0.5)))};
  }
  float point(const Plane& plane, int x, int y) const { return plane.view().value(pixel(x, y).x, pixel(x, y).y); }
  void add(std::string label, const std::function<Rgb(int x, int y)>& color) {
    std::vector<Rgb>& pixels = tiles_.emplace_back(std::move(label), std::vector<Rgb>()).second;
    for (int i = 0; i < tile_.area(); ++i) pixels.push_back(color(i % tile_.width(), i / tile_.width()));
  }

  std::string encode() const {
    const int count = std::max(1, static_cast<int>(tiles_.size())), step_x = tile_size + gap,
              step_y = tile_.height() + label_height + gap;
    const Box whole{0, 0, std::min(count, columns) * step_x + gap, (count + columns - 1) / columns * step_y + gap};
    constexpr float paper = 0.12f;
    kernels::Vectors sheet{Plane(whole, paper), Plane(whole, paper), Plane(whole, paper)};
    for (int t = 0; t < std::ssize(tiles_); ++t) {
      const int left = gap + t % columns * step_x, top = gap + t / columns * step_y;
      const std::vector<float> text = io::general_route().draw_text(tiles_[t].first, tile_size, label_height);
      for (int c = 0; c < 3; ++c) {
        for (int i = 0; i < tile_.area(); ++i)
          *sheet[c].at(left + i % tile_.width(), top + i / tile_.width()) = tiles_[t].second[i][c];
        for (int i = 0; i < std::ssize(text); ++i)
          *sheet[c].at(left + i % tile_size, top + tile_.height() + i / tile_size) += text[i] * (1 - paper);
      }
    }
    const io::Part layout{
        "", whole, whole, {{"R", io::SampleType::uint8}, {"G", io::SampleType::uint8}, {"B", io::SampleType::uint8}}};
    return io::encode_image(
        {"png"}, std::array{io::part_from_views(layout, {sheet[0].view(), sheet[1].view(), sheet[2].view()})});
  }

 private:
  double scale_;
  Box tile_;
  kernels::Mapping to_frame_;
  std::vector<std::pair<std::string, std::vector<Rgb>>> tiles_;
};

/// A space that limn does not know is shown as the usual one for its type would be.
ColorSpace shown_space(const io::ColorTag& tag) {
  return !tag.space.is_unknown() ? tag.space : tag.in_floats ? ColorSpace() : ColorSpace::srgb();
}

kernels::Vectors thumbnail(const Sheet& sheet, std::span<const Plane> planes, const ColorSpace& space) {
  kernels::Vectors small;
  for (int c = 0; c < 3; ++c) small[c] = sheet.shrink(planes[c].view());
  for (int y = 0; y < sheet.tile().y1; ++y)
    convert(space, ColorSpace::srgb(), {small[0].row(y), small[1].row(y), small[2].row(y)}, sheet.tile().width());
  return small;
}

/// From white for the nearest surface to dark grey for the farthest. The background is black.
void add_depth(Sheet& sheet, const std::string& label, const Plane& depth) {
  float nearest = kernels::background_depth, farthest = 0;
  for (int i = 0; i < sheet.tile().area(); ++i) {
    const float z = sheet.point(depth, i % sheet.tile().width(), i / sheet.tile().width());
    nearest = std::min(nearest, z);
    if (z < kernels::background_depth) farthest = std::max(farthest, z);
  }
  sheet.add(label, [&](int x, int y) {
    const float z = sheet.point(depth, x, y);
    if (z > farthest) return Rgb{};
    const float shade = z > nearest ? 1 - 0.8f * (1 - nearest / z) / (1 - nearest / farthest) : 1;
    return Rgb{shade, shade, shade};
  });
}

void add_ids(Sheet& sheet, const std::string& label, const IdPass& pass) {
  const kernels::Coverage objects = pass.coverage(pass.canvas());
  sheet.add(label, [&](int x, int y) {
    const Id id = objects.label(sheet.pixel(x, y)), mixed = id * 2654435761U;
    const auto channel = [&](int shift) {
      return id == 0 ? 0 : 0.25f + static_cast<float>(mixed >> shift & 255) / 340;
    };
    return Rgb{channel(24), channel(16), channel(8)};
  });
}

}  // namespace

std::vector<Inspection::Thing> Inspection::largest(std::vector<Thing> things, const IdPass* pass, std::size_t most) {
  std::erase_if(things, [&](const Thing& thing) {
    return thing.pass != pass || thing.id == 0 || !pass->objects().contains(thing.id);
  });
  std::stable_sort(things.begin(), things.end(), [&](const Thing& a, const Thing& b) {
    return pass->objects().at(a.id).pixels > pass->objects().at(b.id).pixels;
  });
  things.resize(std::min(things.size(), most));
  return things;
}

std::vector<Inspection::Thing> Inspection::sheet_things() {
  Objects& objects = loader_.objects();
  std::vector<Thing> all = things();
  const IdPass *best = objects.best("").get(), *materials = objects.materials().get();
  if (index_ != nullptr && best == index_->objects().get() && !all.empty()) best = all.back().pass;  // As listed.
  std::vector<Thing> shown = largest(all, best, most_objects);
  if (const IndexPass* index = objects.material_index()) {
    const bool is_shown = index_ != nullptr && index_->located().label == index->located().label;
    for (const auto& [id, object] : index->objects()->objects()) {
      if (!is_shown)
        all.push_back({{}, fmt::format(fmt::runtime(index->is_colored() ? "#{:06x}" : "{}"), id), materials, id});
    }
  }
  if (materials == best) return shown;
  for (Thing& material : largest(all, materials, most_materials)) {
    material.label = "material " + material.label;
    shown.push_back(material);
  }
  return shown;
}

std::string Inspection::sheet() {
  const FrameFiles& files = loader_.files();
  const Surfaces& surfaces = loader_.surfaces();
  Sheet sheet(files.display());
  const auto label = [](PassKind kind, const Located& pass) {
    return fmt::format("{}: {}", name_of(kind), pass.label);
  };
  const auto add_color = [&](const std::string& name, const kernels::Vectors& small, float gain, float offset) {
    sheet.add(name, [&](int x, int y) {
      return Rgb{*small[0].at(x, y) * gain + offset, *small[1].at(x, y) * gain + offset,
                 *small[2].at(x, y) * gain + offset};
    });
  };
  const Picture& frame = loader_.beauty();
  const kernels::Vectors beauty =
      files.beauty() ? thumbnail(sheet, frame.color, shown_space(loader_.beauty_tag())) : kernels::Vectors();
  if (files.beauty()) add_color(label(PassKind::beauty, *files.beauty()), beauty, 1, 0);
  if (scene_.depth) add_depth(sheet, label(PassKind::depth, surfaces.depth_pass()->located()), scene_.depth->z);
  if (scene_.normals)
    add_color(label(PassKind::normal, *surfaces.normal_pass()),
              thumbnail(sheet, scene_.normals->xyz, ColorSpace::srgb()), 0.5f, 0.5f);
  if (const auto albedo = others_.find(PassKind::albedo); albedo != others_.end()) {
    add_color(label(PassKind::albedo, albedo->second.first),
              thumbnail(sheet, albedo->second.second, shown_space(color_tag_of(albedo->second.first, color_))), 1, 0);
  }
  if (index_ != nullptr) add_ids(sheet, label(PassKind::id, index_->located()), *index_->objects());
  for (const Cryptomatte* cryptomatte : loader_.objects().cryptomattes("")) {
    if (cryptomatte->pass() != nullptr) add_ids(sheet, cryptomatte->name(), *cryptomatte->pass());
  }

  for (const Thing& thing : sheet_things()) {
    const Plane matte = sheet.shrink(thing.pass->matte({thing.id})->view(files.canvas()));
    sheet.add(thing.label, [&](int x, int y) {
      const float dim = beauty[1].empty() ? 0 : 0.4f * std::clamp(*beauty[1].at(x, y), 0.0f, 1.0f), m = *matte.at(x, y);
      return Rgb{dim + m, dim + 0.6f * m, dim};
    });
  }
  for (const char* name : reading_view_names) {
    if (!scene_.depth && scene_.objects("") == nullptr) break;
    const Plane view = sheet.shrink(reading_view(scene_, name).view());
    sheet.add(name, [&](int x, int y) { return Rgb{*view.at(x, y), *view.at(x, y), *view.at(x, y)}; });
  }
  return sheet.encode();
}

}  // namespace limn
