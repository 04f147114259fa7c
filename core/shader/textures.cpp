#include "core/shader/textures.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/image/sample.h"

namespace limn::shader {
namespace {

using Pixel = std::array<float, 4>;

/// `pixel` takes a scene's coordinates, whose y runs down.
/// Over the screen. Past a render region, its border goes on.
std::shared_ptr<Image> image_of(const Scene& scene, int channels, const auto& pixel) {
  const Box& box = scene.display;
  std::shared_ptr<Image> image = backend().make_image({box.width(), box.height(), channels});
  kernels::for_each_row(box, [&](int y) {
    float* out = image->row(box.y1 - 1 - y);
    for (int x = box.x0; x < box.x1; ++x) {
      const Pixel value = pixel(scene.canvas.clamp_x(x), scene.canvas.clamp_y(y));
      if (channels == 1) *out = value[0];
      if (channels == 4) std::memcpy(out, value.data(), sizeof(value));
      out += channels;
    }
  });
  return image;
}

std::shared_ptr<Image> color_image(const kernels::Rgba& color, const Box& box) {
  std::shared_ptr<Image> image = backend().make_image({box.width(), box.height()});
  kernels::for_each_row(box, [&](int y) {
    float* out = image->row(box.y1 - 1 - y);
    Plane scratch = Plane::scratch(box.width());
    for (int c = 0; c < 4; ++c) {
      const float* in = read_row(color[c].view(), box.x0, box.x1, y, scratch.row(0));
      for (int i = 0, count = box.width(); i < count; ++i) out[4 * i + c] = in[i];
    }
  });
  return image;
}

/// Zero where nothing was hit.
std::array<float, 3> turned_normal(const Scene& scene, const Rotation& turn, int x, int y) {
  std::array<float, 3> normal{};
  for (int i = 0; i < 9; ++i) normal[i / 3] += static_cast<float>(turn[i]) * *scene.normals->xyz[i % 3].at(x, y);
  return normal;
}

std::shared_ptr<Image> depth_image(const Frame& frame) {
  return image_of(frame.scene, 1,
                  [&](int x, int y) { return Pixel{frame.buffer_depth(*frame.scene.depth->z.at(x, y))}; });
}

/// The view-space normal in Unity's stereographic encoding, and depth over the far plane as two digits in base 255.
std::shared_ptr<Image> depth_normals_image(const Frame& frame) {
  const Scene& scene = frame.scene;
  const auto encoded = [](float u, float v, double depth) {
    const double digit = std::min(std::floor(depth * 255), 255.0);
    return Pixel{u, v, static_cast<float>(digit / 255), static_cast<float>(depth * 255 - digit)};
  };
  if (const PackedSurface* packed = scene.packed.get()) {
    return image_of(scene, 4, [&](int x, int y) {
      return encoded(*packed->u.at(x, y), *packed->v.at(x, y), *packed->depth.at(x, y));
    });
  }
  const Rotation turn = frame.normals_to_view();
  return image_of(scene, 4, [&](int x, int y) {
    const double depth = *scene.depth->z.at(x, y) / frame.setup.clip[1];
    if (depth >= 1) return Pixel{0.5f, 0.5f, 1, 1};
    const auto [right, up, toward] = turned_normal(scene, turn, x, y);
    const float scale = 0.5f / (1.7777f * std::max(toward + 1, 1e-3f));
    return encoded(right * scale + 0.5f, up * scale + 0.5f, depth);
  });
}

/// `unit` is n / 2 + 0.5, as in the G-buffer.
std::shared_ptr<Image> normals_image(const Frame& frame, bool unit) {
  const Rotation turn = frame.normals_to_world();
  return image_of(frame.scene, 4, [&](int x, int y) {
    const auto [nx, ny, nz] = turned_normal(frame.scene, turn, x, y);
    if (!unit || (nx == 0 && ny == 0 && nz == 0)) return Pixel{nx, ny, nz, 0};
    return Pixel{nx / 2 + 0.5f, ny / 2 + 0.5f, nz / 2 + 0.5f, 1};
  });
}

/// How far each surface has come since the frame before, in screen widths and heights.
std::shared_ptr<Image> motion_image(const Frame& frame) {
  const Box& box = frame.scene.display;
  const std::array<Plane, 2>& back = frame.scene.motion->to_previous;
  return image_of(frame.scene, 4, [&](int x, int y) {
    return Pixel{-*back[0].at(x, y) / static_cast<float>(box.width()),
                 *back[1].at(x, y) / static_cast<float>(box.height()), 0, 1};
  });
}

struct CameraTexture {
  std::shared_ptr<Image> (*make)(const Frame&);
  std::vector<limn::Pass> passes{};
  bool bilinear = false, has_8_bits = false;
};

const std::map<std::string_view, CameraTexture>& camera_textures() {
  using enum limn::Pass;
  const CameraTexture picture{[](const Frame& f) { return color_image(f.picture.color, f.scene.display); }, {}, true};
  static const std::map<std::string_view, CameraTexture> table{
      {picture_name, picture},
      {"_CameraOpaqueTexture", picture},
      {"_CameraColorTexture", picture},
      {"_CameraDepthTexture", {depth_image, {depth}}},
      {"_LastCameraDepthTexture", {depth_image, {depth}}},
      {"_CameraDepthNormalsTexture", {depth_normals_image, {depth, normals}, false, true}},
      {"_CameraNormalsTexture", {[](const Frame& f) { return normals_image(f, false); }, {normals}}},
      {"_CameraGBufferTexture0",
       {[](const Frame& f) { return color_image(*f.scene.albedo, f.scene.display); }, {albedo}}},
      {"_CameraGBufferTexture2", {[](const Frame& f) { return normals_image(f, true); }, {normals}}},
      {"_CameraMotionVectorsTexture", {motion_image, {motion}}},
      {"_MotionVectorTexture", {motion_image, {motion}}},
  };
  return table;
}

const std::map<std::string_view, Pixel> plain_colors{{"white", {1, 1, 1, 1}},         {"black", {0, 0, 0, 1}},
                                                     {"gray", {0.5f, 0.5f, 0.5f, 1}}, {"grey", {0.5f, 0.5f, 0.5f, 1}},
                                                     {"bump", {0.5f, 0.5f, 1, 0.5f}}, {"red", {1, 0, 0, 1}}};

std::shared_ptr<Image> plain_image(const Pixel& color, Shape shape) {
  std::shared_ptr<Image> image = backend().make_image({1, 1, 4, shape, shape == Shape::cube ? 6 : 1});
  for (int layer = 0; layer < image->layout().layers; ++layer) std::ranges::copy(color, image->row(0, layer));
  return image;
}

/// A pass is data, and a whole file is colour unless it is said to be raw.
std::shared_ptr<Image> source_image(const Source& source, bool raw, const Frame& frame) {
  if (source.file.empty()) return color_image(*frame.scene.data.at(source), frame.scene.display);
  const Picture& stored = *frame.scene.textures.at(source);
  if (raw || !source.layer.empty()) return color_image(stored.color, stored.display);
  Picture converted = stored.copy();
  converted.convert_to(frame.picture.encoding.space);
  return color_image(converted.color, converted.display);
}

}  // namespace

bool is_known_texture(std::string_view name) {
  return name == selection_name || camera_textures().contains(name) || is_plain_color(name);
}

bool is_plain_color(std::string_view name) { return plain_colors.contains(name); }

void want_texture(const TextureChoice& choice, Needs& needs) {
  if (choice.source) return (choice.source->file.empty() ? needs.data : needs.textures).push_back(*choice.source);
  const auto known = camera_textures().find(choice.name);
  if (known == camera_textures().end()) return;
  const std::string reader = "the shader's " + choice.name;
  for (const limn::Pass pass : known->second.passes) needs.require(pass, reader);
  if (known->second.make == depth_image) needs.require_scene_depth(reader);
  needs.view_rotation |= known->second.make == depth_normals_image;
}

Sampling Textures::screen_sampling() const {
  return {true, {frame_.scene.wraps ? Wrap::repeat : Wrap::clamp, Wrap::clamp}};
}

Texture Textures::from_source(const Source& source, bool raw, Shape shape) const {
  const std::shared_ptr<Image> flat = source_image(source, raw, frame_);
  const Box box{0, 0, flat->layout().width, flat->layout().height};
  if (shape == Shape::flat) {
    const bool fits_screen =
        box.width() == frame_.scene.display.width() && box.height() == frame_.scene.display.height();
    return {flat, fits_screen ? screen_sampling() : Sampling{true, {Wrap::repeat, Wrap::repeat}}};
  }
  const int side = box.height();
  if (box.width() != std::int64_t{side} * side)
    throw file_error(
        "{}: {} is a 3D texture, so it takes a strip of N slices of N by N pixels, such as 1024x32; this is {}x{}",
        source.file, source.flag, box.width(), side);
  std::shared_ptr<Image> volume = backend().make_image({side, side, 4, Shape::volume, side});
  for (int i = 0; i < side * side; ++i)
    std::copy_n(flat->row(i % side) + 4 * side * (i / side), 4 * side, volume->row(i % side, i / side));
  return {volume};
}

const Texture& Textures::get(const TextureChoice& choice, bool raw, Shape shape) {
  Texture& texture = made_[{choice.name, choice.source, raw && choice.source, shape}];
  if (texture.image) return texture;
  texture.sampling = screen_sampling();
  if (choice.source) {
    texture = from_source(*choice.source, raw, shape);
  } else if (is_plain_color(choice.name)) {
    texture.image = plain_image(plain_colors.at(choice.name), shape);
  } else if (choice.name == selection_name) {
    const Matte matte = selection_.all();
    const kernels::View cover = matte->view(frame_.scene.canvas);
    texture.image = image_of(frame_.scene, 4, [&](int x, int y) {
      const float value = cover.value(x, y);
      return Pixel{value, value, value, value};
    });
  } else {
    const CameraTexture& known = camera_textures().at(choice.name);
    texture.image = known.make(frame_);
    texture.sampling.bilinear = known.bilinear;
    if (exact_ && known.has_8_bits) round_to_8_bits(*texture.image);
  }
  return texture;
}

std::array<int, 2> Textures::size_of(const TextureChoice& choice) const {
  if (is_plain_color(choice.name)) return {1, 1};
  const bool is_file = choice.source && !choice.source->file.empty();
  const Box box = is_file ? frame_.scene.textures.at(*choice.source)->display : frame_.scene.display;
  return {box.width(), box.height()};
}

void round_to_8_bits(Image& image) {
  const ImageLayout& layout = image.layout();
  kernels::for_each_strip(Box{0, 0, layout.width, layout.height}, [&](int y0, int y1) {
    const int count = layout.width * layout.channels;
    Plane padded = Plane::scratch(count);  // A kernel may run past the end of its row.
    for (int y = y0; y < y1; ++y) {
      std::copy_n(image.row(y), count, padded.row(0));
      kernels::round_to_8_bits(padded.row(0), padded.row(0), count);
      std::copy_n(padded.row(0), count, image.row(y));
    }
  });
}

}  // namespace limn::shader
