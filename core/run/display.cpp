#include "core/run/display.h"

#include "kernels/color/color.h"
#include "kernels/color/dither.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

/// A view applies to straight colour, except in light over transparency, which has none.
void apply_view(const RowTransform& view, const kernels::RgbaRow& row, const float* lit, bool premultiplied,
                int count) {
  std::vector<float> coverage(count, 1.0f);
  for (int i = 0; premultiplied && i < count; ++i) {
    const float alpha = row[3][i], share = lit != nullptr ? lit[i] : 0;
    if (alpha > 0 && share < 1) coverage[i] = alpha + (1 - alpha) * share;
    for (int c = 0; c < 3; ++c) row[c][i] /= coverage[i];
  }
  view({row[0], row[1], row[2]}, count);
  for (int i = 0; premultiplied && i < count; ++i) {
    for (int c = 0; c < 3; ++c) row[c][i] *= coverage[i];
  }
}

void expose(Picture& frame, float gain) {
  if (gain == 1) return;
  frame.convert_to(frame.encoding.space.linear());
  kernels::for_each_row(frame.canvas, [&](int y) {
    for (int c = 0; c < 3; ++c)
      kernels::scale_and_offset(frame.color[c].row(y), gain, 0, frame.color[c].row(y), frame.canvas.width());
  });
}

void restore_hidden_color(const Picture& frame, const kernels::RgbaRow& row, int y) {
  for (int i = 0; i < frame.canvas.width(); ++i) {
    for (int c = 0; c < 3 && row[3][i] == 0; ++c) row[c][i] = frame.hidden[c].row(y)[i];
  }
}

}  // namespace

OutputColor::OutputColor(const io::ColorTag& beauty, const OutputPlan& plan, io::SampleType type)
    : is_display_(is_integer(type)), space_(beauty.space) {
  choose_space(beauty, plan);
  if (beauty.space.is_unknown()) converted(beauty.space, space_, {});  // If that must fail, then before the effects.
}

void OutputColor::choose_space(const io::ColorTag& beauty, const OutputPlan& plan) {
  const bool is_data = space_.transfer.kind == Transfer::Kind::data;
  if (is_display_ && plan.config && !is_data) {
    const std::optional<ColorSpace> input = plan.config->view_input(space_);
    if (!input) {
      throw file_error(
          "{}: the OpenColorIO config has no space that limn can match to its own ({}); name one with "
          "--input-colorspace",
          beauty.file, space_.description());
    }
    space_ = *input;
    view_ = plan.config->view(space_.name, plan.view);
    return;
  }
  if (is_display_ && !is_data) gain_ = plan.view.gain;
  // A display file shows linear light as sRGB, and a float file holds a display picture as linear light.
  const bool stays_alike = is_display_ ? !space_.is_linear() : beauty.in_floats;
  keeps_tag_ = stays_alike && std::ranges::count(beauty.formats, plan.format->name) > 0;
  if (keeps_tag_) {
    tags_ = beauty.attributes;
  } else if (!is_display_ && plan.format->name == "exr") {
    space_ = space_.linear();
    tags_ = io::exr_tags_for(space_);
  } else if (!is_data) {
    space_ = is_display_ ? ColorSpace::srgb() : ColorSpace();
  }
}

void OutputColor::prepare(Picture& frame, bool keeps_alpha) const {
  frame.hold_alpha(AlphaKind::premultiplied);
  if (is_display_) return prepare_display(frame, keeps_alpha);
  frame.convert_to(space_);
}

void OutputColor::show(Picture& frame) const {
  if (frame.is_shown || (!view_ && gain_ == 1)) return;
  const ColorSpace working = frame.encoding.space;
  frame.hold_alpha(AlphaKind::premultiplied);
  const Plane light = frame.light_share();
  expose(frame, gain_);
  if (view_) {
    frame.convert_to(space_);
    kernels::for_each_row(frame.canvas, [&](int y) {
      apply_view(view_, at(frame.color, frame.canvas.x0, y), light.empty() ? nullptr : light.row(y), frame.has_alpha,
                 frame.canvas.width());
    });
    frame.encoding.space = ColorSpace::srgb();  // Whatever the display is, the way back undoes this.
  }
  frame.convert_to(working);
  frame.is_shown = true;
}

void OutputColor::prepare_display(Picture& frame, bool keeps_alpha) const {
  const Plane light = frame.light_share();
  const int width = frame.canvas.width();
  const bool views = view_ && !frame.is_shown;
  const ColorSpace space = view_ && frame.is_shown ? ColorSpace::srgb() : space_;
  if (!frame.is_shown) expose(frame, gain_);
  // The sRGB curve is applied as alpha is divided out, so that light can be told from paint.
  const bool encodes = !views && space.transfer.kind == Transfer::Kind::srgb && frame.encoding.space != space;
  frame.convert_to(encodes ? space.linear() : space);
  const bool straightens = keeps_alpha && frame.encoding.alpha == AlphaKind::premultiplied;
  kernels::for_each_row(frame.canvas, [&](int y) {
    const kernels::RgbaRow row = at(frame.color, frame.canvas.x0, y);
    const float* lit = light.empty() ? nullptr : light.row(y);
    if (views) apply_view(view_, row, lit, straightens, width);
    if (straightens) {
      kernels::straighten(row, lit, encodes, width);
      if (!frame.hidden[0].empty()) restore_hidden_color(frame, row, y);
    } else if (encodes) {
      for (int c = 0; c < 3; ++c) kernels::encode_srgb(row[c], width);
    }
  });
}

void dither(Picture& frame) {
  kernels::for_each_row(frame.canvas, [&](int y) {
    for (int c = 0; c < 3; ++c)
      kernels::dither_to_8_bits(frame.color[c].row(y), frame.canvas.x0, y, frame.canvas.width());
  });
}

}  // namespace limn
