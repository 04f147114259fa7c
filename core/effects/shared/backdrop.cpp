#include "core/effects/shared/backdrop.h"

#include "core/base/text.h"
#include "kernels/filter/resample.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

/// Rightly written or not. A sequence's name may start with # too, but has an extension.
bool is_meant_as_color(std::string_view text) {
  text = trim(text);
  return text.find_first_not_of("0123456789.,eE+- ") == std::string_view::npos ||
         (text.starts_with('#') && text.find('.') == std::string_view::npos) ||
         text.find_first_of("./\\:") == std::string_view::npos;
}

/// Centres the frame in the picture, as large as it fits. One of the frame's size is taken pixel for pixel.
kernels::Mapping covering(const Scene& scene, const Box& picture) {
  const Box& frame = scene.display;
  const bool is_same = picture.width() == frame.width() && picture.height() == frame.height();
  const double aspect = is_same ? 1 : scene.pixel_aspect;
  const double scale = std::min(picture.width() / (frame.width() * aspect), 1.0 * picture.height() / frame.height());
  return {{scale * aspect, (picture.x0 + picture.x1 - (frame.x0 + frame.x1) * scale * aspect) / 2},
          {scale, (picture.y0 + picture.y1 - (frame.y0 + frame.y1) * scale) / 2}};
}

kernels::Rgba fitted(const Stage& stage, const Picture& file, const ColorSpace& space) {
  Picture own = file.copy();
  const bool is_straight = file.stored.alpha == AlphaKind::straight;
  convert_planes(space, stage.below.encoding.space, own.color, own.canvas, !is_straight);
  for (int c = 0; c < 3 && is_straight; ++c) {
    kernels::for_each_row(own.canvas, [&](int y) {
      kernels::multiply(own.color[c].row(y), own.color[3].row(y), 1, own.color[c].row(y), own.canvas.width());
    });
  }
  const kernels::Mapping place = covering(stage.scene, file.display);
  for (Plane& plane : own.color)
    plane = resample(plane.view(), place.y.scale > 1 ? kernels::Filter::area : kernels::Filter::bilinear, place,
                     stage.canvas());
  return std::move(own.color);
}

}  // namespace

Param Backdrop::param(const std::string& name, std::string help) {
  Param either = limn::color(name, color, std::move(help));
  either.placeholder = "COLOR|SRC";
  either.set = [this, set_color = either.set, set_picture = source(name, picture, "").set](const std::string& text,
                                                                                           const std::string& folder) {
    *this = {};
    (is_meant_as_color(text) ? set_color : set_picture)(text, folder);
  };
  if (either.doubt != nullptr) {
    either.doubt = [](const std::string& text) {
      Color unused;
      return is_meant_as_color(text) ? limn::color("", unused, "").doubt(text) : "";
    };
  }
  return either;
}

void Backdrop::want(Needs& needs) const {
  if (picture) needs.textures.push_back(*picture);
}

std::shared_ptr<const kernels::Rgba> Backdrop::planes(const Stage& stage) const {
  if (!picture) return nullptr;
  const std::shared_ptr<const Picture>& file = stage.scene.textures.at(*picture);
  // Floats that say nothing are taken to come from the same renderer as the frame.
  const bool says_nothing = file->encoding.space == ColorSpace() && file->encoding.space.name.empty();
  const ColorSpace space = says_nothing ? stage.below.encoding.space.linear() : file->encoding.space;
  if (file->display == stage.scene.display && file->canvas == stage.canvas() && space == stage.below.encoding.space &&
      file->stored.alpha != AlphaKind::straight)
    return {file, &file->color};
  return shared(fitted(stage, *file, space));
}

Coat Backdrop::coat(const Stage& stage) const {
  const auto draw = [plate = planes(stage), width = stage.canvas().width()](int y0, int y1, Brush& brush) {
    for (int y = y0; y < y1; ++y) {
      Brush::Rows straight{};
      for (int c = 0; c < 3 && plate != nullptr; ++c) {
        kernels::divide((*plate)[c].row(y), (*plate)[3].row(y), brush.draft(c, y), width);
        straight[c] = brush.draft(c, y);
      }
      brush.lay(y, plate != nullptr ? (*plate)[3].row(y) : nullptr, straight);
    }
  };
  if (!color) return {stage.canvas(), draw};
  const Rgb rgb = stage.working(*color);
  return {stage.canvas(), draw, {rgb[0], rgb[1], rgb[2], 1}, color->opacity};
}

}  // namespace limn
