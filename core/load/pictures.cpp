#include "core/load/pictures.h"

#include <atomic>
#include <bit>

#include "core/base/text.h"
#include "kernels/color/color.h"
#include "kernels/image/float4.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

bool has_alpha(const Located& pass) { return pass.channels.size() % 2 == 0; }

AlphaKind stored_alpha(const Located& pass, std::optional<AlphaKind> stated = std::nullopt) {
  if (!has_alpha(pass)) return AlphaKind::premultiplied;
  return stated.value_or(pass.file->header().straight_alpha ? AlphaKind::straight : AlphaKind::premultiplied);
}

/// Copies a row; uint32 becomes its value times `uint_scale`.
void copy_values(const Located& pass, const PassRow& row, int channel, float uint_scale, float* out) {
  const float* stored = row.channels[channel];
  if (pass.type(channel) != io::SampleType::uint32) {
    std::copy_n(stored, row.count, out);
  } else {
    std::transform(stored, stored + row.count, out,
                   [=](float bits) { return static_cast<float>(std::bit_cast<std::uint32_t>(bits)) * uint_scale; });
  }
}

}  // namespace

io::ColorTag color_tag_of(const Located& pass, const ColorOptions& options) {
  io::ColorTag tag =
      io::read_color_tag(pass.file->header(), pass.part, pass.type(), pass.channels.size() < 3, pass.file->name);
  if (tag.space.name.empty() || !tag.space.transfer.other) return tag;
  if (const auto config = options.config()) tag.space = config->space(tag.space.name).value_or(tag.space);
  return tag;
}

void Pictures::queue_color(const Located& pass, kernels::Rgba& color, std::function<void()> finish) {
  for (Plane& plane : color) plane = files_.plane_for(pass, 0);
  const auto finite = std::make_shared<std::atomic<bool>>(true);
  const auto take = [pass, &color, finite](const PassRow& row) {
    const auto count = static_cast<int>(row.channels.size());
    for (int c = 0; c < 4; ++c) {
      float* out = color[c].at(row.x, row.y);
      if (c == 3 && !has_alpha(pass)) {
        kernels::fill_floats(out, row.count, 1);
        continue;
      }
      copy_values(pass, row, c == 3 ? count - 1 : count < 3 ? 0 : c, 0x1p-32f, out);
      if (!kernels::all_finite(out, row.count)) *finite = false;
    }
  };
  files_.queue(pass, take, [this, pass, &color, finite, finish = std::move(finish)] {
    if (!*finite) {
      std::int64_t count = 0;
      for (Plane& plane : color) count += kernels::replace_non_finite(plane);
      const std::string found = fmt::format("{}: {} colour values are NaN or infinite", pass.file->name, count);
      if (options_.strict) throw file_error("{}; without --strict they are filled from their neighbours", found);
      files_.warnings().warn("non-finite",
                             found + ", and were filled from their neighbours; --strict fails such frames");
    }
    if (finish) finish();
  });
}

void Pictures::to_working_space(const ColorEncoding& stored, bool premultiply, kernels::Rgba& color) const {
  const Box& box = files_.canvas();
  convert_planes(stored.space, working_, color, box, stored.alpha == AlphaKind::premultiplied);
  if (stored.alpha != AlphaKind::straight || !premultiply) return;
  kernels::for_each_row(box, [&](int y) {
    const kernels::RgbaRow row = at(color, box.x0, y);
    for (int c = 0; c < 3; ++c) kernels::multiply(row[c], row[3], 1, row[c], box.width());
  });
}

void Pictures::keep_hidden_color() {
  const kernels::Rgba& color = beauty_.color;
  std::atomic<bool> found = false;
  kernels::for_each_row(beauty_.canvas, [&](int y) {
    for (int i = 0; i < beauty_.canvas.width() && !found; ++i) {
      if (color[3].row(y)[i] == 0 && color[0].row(y)[i] + color[1].row(y)[i] + color[2].row(y)[i] != 0) found = true;
    }
  });
  if (found) beauty_.hidden = {color[0].copy(), color[1].copy(), color[2].copy()};
}

void Pictures::want_beauty(AlphaKind alpha) {
  if (!files_.beauty()) {
    throw file_error("{}: it has no beauty pass; name one with --beauty (it has {})", files_.input().name,
                     list_some(files_.input().catalog.labels()));
  }
  const Located& pass = *files_.beauty();
  const auto is_chroma = [](const io::Channel& channel) { return channel.name == "RY"; };
  if (pass.label.starts_with('Y') &&
      std::any_of(pass.layout().channels.begin(), pass.layout().channels.end(), is_chroma))
    throw file_error("{}: luminance-chroma channels are not supported; save it as plain RGB", pass.file->name);
  tag_ = color_tag_of(pass, options_);
  if (const std::optional<ColorSpace> stated = options_.input_space()) {
    if (*stated != tag_.space) tag_.formats.clear();
    tag_.space = *stated;
    tag_.source = "--input-colorspace";
  }
  working_ = options_.working_space == WorkingSpace::linear ? tag_.space.linear() : tag_.space;
  beauty_.display = files_.display();
  beauty_.data = pass.layout().data;
  beauty_.canvas = files_.canvas();
  beauty_.has_alpha = has_alpha(pass);
  beauty_.stored = {tag_.space, stored_alpha(pass, options_.input_alpha)};
  beauty_.encoding = {working_, alpha == AlphaKind::straight ? beauty_.stored.alpha : alpha};
  queue_color(pass, beauty_.color, [this] {
    if (beauty_.stored.alpha == AlphaKind::straight && !tag_.space.is_linear()) keep_hidden_color();
    to_working_space(beauty_.stored, !beauty_.is_straight(), beauty_.color);
  });
}

/// Floats that say nothing are taken to come from the same renderer as the beauty. So are the other layers of a file
/// whose tag has been overruled.
ColorSpace Pictures::space_of_plate(const Located& pass) const {
  const io::ColorTag tag = color_tag_of(pass, options_);
  const bool is_overruled = !options_.input_colorspace.empty() && files_.beauty() && pass.file == files_.beauty()->file;
  if (!tag.in_floats || (!tag.source.empty() && !is_overruled)) return tag.space;
  return tag_.in_floats && tag_.space.transfer.other ? tag_.space : tag_.space.linear();
}

std::shared_ptr<const kernels::Rgba> Pictures::queue_plate(const Located& pass, bool exact) {
  const auto color = std::make_shared<kernels::Rgba>();
  const ColorEncoding stored{space_of_plate(pass), stored_alpha(pass)};
  queue_color(pass, *color, [=, this] { to_working_space(stored, !exact, *color); });
  return color;
}

void Pictures::want_plate(const Source& source, bool exact) {
  if (plates_.contains({source, exact})) return;
  plates_.emplace(std::pair(source, exact), queue_plate(files_.locate(source, std::nullopt), exact));
}

bool Pictures::want_albedo() {
  if (albedo_) return true;
  if (const std::optional<Located> pass = files_.find(PassKind::albedo, std::nullopt))
    albedo_ = queue_plate(*pass, false);
  return albedo_ != nullptr;
}

bool Pictures::want_diffuse() {
  const std::optional<Located> pass = diffuse_ ? std::nullopt : files_.find(PassKind::diffuse, std::nullopt);
  if (pass && pass->convention != Convention::times_albedo) diffuse_ = queue_plate(*pass, false);
  return diffuse_ != nullptr;
}

bool Pictures::want_position() {
  const std::optional<Located> pass = position_ ? std::nullopt : files_.find(PassKind::position, std::nullopt);
  if (!pass) return position_ != nullptr;
  const auto planes = std::make_shared<kernels::Rgba>();
  queue_color(*pass, *planes, {});
  position_ = planes;
  return true;
}

void Pictures::want_data(const Source& source) {
  if (data_.contains(source)) return;
  const auto color = std::make_shared<kernels::Rgba>();
  queue_color(files_.locate(source, std::nullopt), *color, {});
  data_.emplace(source, color);
}

void Pictures::want_mask(const Source& source) {
  if (masks_.contains(source)) return;
  Located pass = files_.locate(source, std::nullopt);
  pass.channels =
      has_alpha(pass) ? std::vector{pass.channels.front(), pass.channels.back()} : std::vector{pass.channels.front()};
  const auto planes = std::make_shared<std::vector<Plane>>();
  for (std::size_t c = 0; c < pass.channels.size(); ++c) planes->emplace_back(files_.window(pass));
  Matte& mask = masks_[source];
  const auto take = [pass, planes](const PassRow& row) {
    for (int c = 0; c < std::ssize(*planes); ++c) {
      float* out = (*planes)[c].row(row.y);
      copy_values(pass, row, c, 1, out);
      kernels::saturate_row(out, out, row.count);
    }
  };
  files_.queue(pass, take, [this, pass, planes, &mask, flag = source.flag] {
    if (planes->size() == 2 && is_uniform(planes->front()) && !is_uniform(planes->back())) {
      files_.warnings().warn(
          "alpha " + flag,
          fmt::format("{}: {} uses the first channel, but only alpha varies; write {} FILE:A to use that",
                      pass.file->name, flag, flag));
    }
    mask = std::make_shared<Plane>(nonzero_bounds(planes->front()), planes->front().view());
  });
}

void Pictures::fill(Scene& scene) const {
  scene.albedo = albedo_;
  scene.diffuse = diffuse_;
  scene.position = position_;
  scene.plates = plates_;
  scene.data = data_;
  scene.masks = masks_;
}

}  // namespace limn
