#include "core/load/depth_pass.h"

#include <bit>
#include <cmath>

#include "core/load/float_bytes.h"
#include "core/load/rays.h"
#include "core/load/sky.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/surface/depth_resize.h"

namespace limn {
namespace {

using io::SampleType;

/// Unreal has no far plane, and leaves about 1e8 where nothing is drawn.
constexpr float unreal_sky = 0.99e8f;
/// Whole numbers in 32 bits are held as shares of this, like those in 8 and 16.
constexpr double uint32_levels = 0x1p32;

/// `bytes` has the lowest first. Four are a float, and fewer a share of their largest number.
void unpack_bytes(std::span<const float* const> bytes, float* out, int count) {
  const auto largest = static_cast<float>((std::int64_t{1} << 8 * bytes.size()) - 1);
  for (int i = 0; i < count; ++i) {
    std::uint32_t bits = 0;
    for (std::size_t b = 0; b < bytes.size(); ++b)
      bits |= static_cast<std::uint32_t>(std::lrint(bytes[b][i] > 0 ? std::min(bytes[b][i], 1.0f) * 255 : 0)) << 8 * b;
    out[i] = bytes.size() == sizeof(float) ? std::bit_cast<float>(bits) : static_cast<float>(bits) / largest;
  }
}

/// The name of the storage, if it moves values by more than their type's rounding.
std::optional<std::string> lossy_storage(const Located& pass) {
  const std::string &format = pass.file->header().format, &compression = pass.layout().compression;
  if (format == "jpeg" || format == "hdr") return format;
  // DWA is lossy by channel name, and B44 only in half floats.
  const std::string& name = pass.layout().channels[pass.channels.front()].name;
  const std::string suffix = name.substr(name.rfind('.') + 1);
  const bool is_color = suffix == "R" || suffix == "G" || suffix == "B" || suffix == "Y";
  const bool is_lossy = compression.starts_with("jpeg") ||
                        (compression.starts_with("dwa") && is_color && pass.type() != SampleType::uint32) ||
                        (compression.starts_with("b44") && pass.type() == SampleType::half);
  return is_lossy ? std::optional(compression) : std::nullopt;
}

}  // namespace

DepthPass::DepthPass(FrameFiles& files, const Located& pass, const Camera& camera)
    : files_(files), pass_(pass.at_own_size()), camera_(camera) {
  settle_type();
  if (const std::optional<std::string> storage = lossy_storage(pass_)) {
    files.warnings().warn(
        "lossy depth",
        fmt::format("{}: the depth is stored as {}, which is lossy and can give false lines and lose true "
                    "ones; save it as ZIP EXR, or as 16-bit PNG",
                    pass_.file->name, *storage));
  }
  Located read = pass_;
  read.channels = channels_to_read();
  decoded_on_arrival_ =
      pass_.type() == SampleType::float32 && type_ == DepthType::planar && range_.empty() && !options_.depth_packing;
  stored_ = files.plane_for(pass_, kernels::background_depth);
  files.queue(
      read, [this](const PassRow& row) { take(row); }, [this] { finish(std::move(stored_)); });
}

DepthPass::DepthPass(FrameFiles& files, const Located& pass, const Camera& camera, Precision precision)
    : files_(files), pass_(pass.at_own_size()), camera_(camera), unity_packed_(true), precision_(precision) {
  range_ = {0, options_.far.value_or(1)};
  formula_.slope = static_cast<float>(range_[1]);
}

SampleType DepthPass::sample_type() const {
  return is_float_packing(options_.depth_packing) ? SampleType::float32 : pass_.type();
}

void DepthPass::settle_type() {
  type_ = options_.depth_type.value_or(pass_.convention == Convention::ray_depth ? DepthType::ray : DepthType::planar);
  // Parallel rays all run along the view axis, and their depth buffer is linear.
  if (camera_.ortho_width && (type_ == DepthType::ray || type_ == DepthType::buffer)) type_ = DepthType::planar;
  if (type_ == DepthType::ray && !camera_.focal) {
    if (options_.depth_type)
      throw file_error("{}: ray depth needs the lens, and the file has none; give --hfov", pass_.file->name);
    files_.warnings().warn(fmt::format(
        "'{}' is distance from the eye, but is read as planar depth; give the lens with --hfov", pass_.label));
    type_ = DepthType::planar;
  }
  if (options_.far) encoding_.far = static_cast<float>(*options_.far);
  formula_.reciprocal = type_ == DepthType::inverse || type_ == DepthType::buffer;
  if (range_.empty()) {
    encoding_.inverse = formula_.reciprocal;
    if (pass_.file->is_from_unreal()) encoding_.stored_limit = unreal_sky;
    if (pass_.type() == SampleType::half) encoding_.stored_limit = io::largest_half;
    if (pass_.type() == SampleType::uint32) formula_.slope = uint32_levels;
    return;
  }
  const auto end = [&](int i) { return formula_.reciprocal ? 1 / range_[i] : range_[i]; };
  formula_.offset = end(0);
  formula_.slope = end(1) - end(0);
}

std::vector<int> DepthPass::channels_to_read() {
  if (is_float_packing(options_.depth_packing)) {
    std::vector<int> bytes = byte_channels(pass_);
    if (bytes.empty()) {
      throw file_error("{}: {} needs an 8-bit picture in R, G, B and A, which '{}' is not", pass_.file->name,
                       float_packing_flag(*options_.depth_packing), pass_.label);
    }
    if (options_.depth_packing == DepthPacking::float_bgra) std::swap(bytes[0], bytes[2]);
    return pass_.channels = bytes;
  }
  const std::optional<Found> layer = pass_.file->catalog.named(pass_.label);
  std::vector<int> colors = layer && layer->part == pass_.part ? layer->channels : pass_.channels;
  colors.resize(std::min<std::size_t>(colors.size(), 3));
  pass_.channels.resize(1);
  if (!options_.depth_packing) {
    const bool is_picture = pass_.type() == SampleType::uint8 || pass_.type() == SampleType::uint16;
    return is_picture && colors.size() == 3 && colors.front() == pass_.channels.front() ? colors : pass_.channels;
  }
  if (colors.size() < 3 || pass_.type() == SampleType::uint32) {
    throw file_error("{}: --depth-packing needs a picture in R, G and B, which '{}' is not", pass_.file->name,
                     pass_.label);
  }
  if (options_.depth_packing == DepthPacking::bgr) std::swap(colors[0], colors[2]);
  if (options_.depth_packing == DepthPacking::rg) colors.pop_back();
  precision_.bits = 8 * static_cast<int>(colors.size());
  return pass_.channels = colors;
}

void DepthPass::take(const PassRow& row) {
  float* out = stored_.at(row.x, row.y);
  const float* first = row.channels[0];
  if (decoded_on_arrival_) {
    kernels::decode_depth(first, encoding_, out, row.count);
  } else if (options_.depth_packing) {
    unpack_bytes(row.channels, out, row.count);
  } else if (pass_.type() == SampleType::uint32) {
    std::transform(first, first + row.count, out,
                   [](float bits) { return static_cast<float>(std::bit_cast<std::uint32_t>(bits) / uint32_levels); });
  } else {
    std::copy_n(first, row.count, out);
    look_for_color(row);
  }
}

void DepthPass::look_for_color(const PassRow& row) {
  constexpr float dither = 2.5f / 255;  // A grey picture's channels may be rounded apart by a level or two.
  for (std::size_t c = 1; c < row.channels.size(); ++c) {
    Tint& tint = tints_.at(c - 1);
    const float *red = row.channels[0], *other = row.channels[c];
    float seen = -1;
    if (tint.seen.compare_exchange_strong(seen, other[0])) seen = other[0];
    if (!tint.varies && std::count(other, other + row.count, seen) < row.count) tint.varies = true;
    if (!std::equal(red, red + row.count, other, [](float a, float b) { return std::abs(a - b) < dither; }))
      tint.differs = true;
  }
}

bool DepthPass::has_unknown_range() const {
  return range_.empty() && !is_float_packing(options_.depth_packing) &&
         (is_integer(pass_.type()) || options_.depth_packing);
}

bool DepthPass::in_scene_units() const {
  if (unity_packed_) return options_.far.has_value();
  return !has_unknown_range() || pass_.type() == SampleType::uint32;
}

void DepthPass::apply_range(float* values, int count) const {
  const bool near_is_zero = range_[0] < range_[1];
  // A range may end at the eye. White there is a surface, where black is still nothing.
  const double nearest = near_is_zero ? -HUGE_VAL : range_[0] * 1e-6;
  for (float& value : std::span(values, count)) {
    const bool hit = near_is_zero ? value < 1 : value > 0 && value < io::largest_half;  // NaN is neither.
    const double line = formula_.offset + formula_.slope * value;
    value = hit ? static_cast<float>(std::max(formula_.reciprocal ? 1 / line : line, nearest)) : 0;
  }
}

void DepthPass::decode_row(int y, Depth& depth) const {
  const Box& box = depth.z.box();
  const int count = box.width();
  float *z = depth.z.row(y), *uncertainty = depth.uncertainty.empty() ? nullptr : depth.uncertainty.row(y);
  if (uncertainty != nullptr)
    std::transform(z, z + count, uncertainty, [this](float stored) { return precision_.level_at(stored); });
  if (!range_.empty()) {
    apply_range(z, count);
  } else if (formula_.slope != 1) {
    kernels::scale_and_offset(z, static_cast<float>(formula_.slope), 0, z, count);
  }
  kernels::decode_depth(z, encoding_, z, count);
  constexpr double arithmetic = 1.01;  // So that rounding in the decoding cannot make a step of more than a level.
  const auto slope = static_cast<float>(std::abs(formula_.slope) * arithmetic);
  for (int i = 0; uncertainty != nullptr && i < count; ++i) {
    const float gain = formula_.reciprocal ? slope * z[i] * z[i] : slope;
    uncertainty[i] = z[i] < kernels::background_depth ? uncertainty[i] * gain : 0;
  }
  if (type_ != DepthType::ray) return;
  const Rays rays(files_.display_of(pass_), camera_.focal.value_or(1), camera_.axis, files_.pixel_aspect());
  kernels::flatten_ray_depth(z, static_cast<float>(rays.left + box.x0 * rays.step_x), static_cast<float>(rays.step_x),
                             static_cast<float>(rays.top - y * rays.step_y), count);
}

void DepthPass::finish(Plane stored) {
  if (!precision_.is_coarse()) precision_ = find_precision(stored, sample_type());
  Depth depth{std::move(stored), static_cast<float>(camera_.ortho_width.value_or(0))};
  const bool lacks_zero = has_unknown_range() && !formula_.reciprocal;
  if (lacks_zero || (camera_.ortho_width && !in_scene_units())) {
    const float level = precision_.level_at(0), span = span_of_levels(depth.z, level);
    if (lacks_zero) lift_reached_zeros(depth.z, level, span, level / 2);
    depth.yardstick = static_cast<float>(span * formula_.slope);
  }
  // Even floats are coarse at the far end of a depth buffer, unless it is reversed.
  const bool crowds_at_one = formula_.reciprocal && formula_.slope < 0;
  if (precision_.is_coarse() || crowds_at_one) depth.uncertainty = Plane(depth.z.box());
  if (!decoded_on_arrival_ || !depth.uncertainty.empty())
    kernels::for_each_row(depth.z.box(), [&](int y) { decode_row(y, depth); });
  if (!precision_.is_coarse()) mark_sky(depth.z, pass_, files_);
  noise_ = measure_noise(depth);
  if (files_.is_other_size(pass_)) depth = resize_depth(depth, files_.mapping(pass_), files_.canvas());
  depth_ = std::make_shared<Depth>(std::move(depth));
}

const std::shared_ptr<Depth>& DepthPass::depth() const {
  if (std::none_of(tints_.begin(), tints_.end(), [](const Tint& tint) { return tint.varies && tint.differs; }))
    return depth_;
  if (const std::optional<DepthPacking> packing = guess_float_packing(pass_, files_)) {
    throw file_error("{}: the depth pass is in colour, and its four bytes look like a float; give {}", pass_.file->name,
                     float_packing_flag(*packing));
  }
  throw file_error(
      "{}: the depth pass is in colour; give --depth-packing if it is an integer spread over the channels, or FILE:R "
      "if it is in red alone (a colour-mapped picture cannot be used)",
      pass_.file->name);
}

}  // namespace limn
