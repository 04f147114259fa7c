#include "core/io/tiff/samples.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace limn::io::tiff {
namespace {

std::array<std::span<const std::uint16_t>, 3> color_map(const File& file, const Storage& storage) {
  const std::uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
  file.check(storage.bits <= 16 && TIFFGetField(file.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
  const std::size_t size = std::size_t{1} << storage.bits;
  return {{{red, size}, {green, size}, {blue, size}}};
}

/// Floats of 16 and 24 bits have IEEE 754's layout, with fewer bits.
float short_float(std::uint32_t bits, int exponent_bits, int fraction_bits) {
  const int top = (1 << exponent_bits) - 1, exponent = static_cast<int>(bits >> fraction_bits) & top;
  const std::uint32_t one = 1U << fraction_bits, fraction = bits & (one - 1);
  float size = fraction == 0 ? HUGE_VALF : std::numeric_limits<float>::quiet_NaN();
  if (exponent != top) {
    size = std::ldexp(static_cast<float>(exponent == 0 ? fraction : one + fraction),
                      std::max(exponent, 1) - top / 2 - fraction_bits);
  }
  return bits >> (exponent_bits + fraction_bits) != 0 ? -size : size;
}

template <class Number>
Number stored_number(const std::uint8_t* bytes, std::size_t size = sizeof(Number)) {
  Number number{};
  std::memcpy(&number, bytes, size);
  return number;
}

float float_at(const std::uint8_t* bytes, int bits) {
  switch (bits) {
    case 16: return short_float(stored_number<std::uint16_t>(bytes), 5, 10);
    case 24: return short_float(stored_number<std::uint32_t>(bytes, 3), 7, 16);
    case 32: return stored_number<float>(bytes);
    default: return static_cast<float>(stored_number<double>(bytes));
  }
}

}  // namespace

bool has_narrow_palette(const File& file, const Storage& storage) {
  return std::ranges::all_of(color_map(file, storage), [](auto entries) { return std::ranges::max(entries) < 256; });
}

SampleDecoder::SampleDecoder(const File& file, const Storage& storage)
    : storage_(storage), top_level_(storage.type() == SampleType::uint8 ? 255 : 65535) {
  if (storage.photometric == PHOTOMETRIC_SEPARATED) inks_.emplace(file.block(TIFFTAG_ICCPROFILE), top_level_);
  if (!storage.paletted()) return;
  // Writers widen 8-bit colours by 256 or by 257, so the high byte is the one to trust.
  const int shift = has_narrow_palette(file, storage) ? 0 : 8;
  const auto colors = color_map(file, storage);
  for (std::size_t c = 0; c < colors.size(); ++c) {
    for (const std::uint16_t entry : colors[c]) palette_[c].push_back(static_cast<float>(entry >> shift) / 255);
  }
}

int SampleDecoder::channel_count() const {
  return (storage_.paletted() || storage_.color_samples() > 1 ? 3 : 1) + (storage_.has_alpha() ? 1 : 0);
}

/// Samples that are not whole bytes are packed from the high bit down.
unsigned SampleDecoder::whole_number(const std::uint8_t* pixels, std::size_t sample) const {
  const int bits = storage_.bits;
  if (bits == 16) return stored_number<std::uint16_t>(pixels + 2 * sample);
  const std::size_t start = sample * bits, end = start + bits;
  unsigned gathered = 0;
  for (std::size_t byte = start / 8; byte < (end + 7) / 8; ++byte) gathered = gathered << 8 | pixels[byte];
  return gathered >> (8 - end % 8) % 8 & ((1U << bits) - 1);
}

float SampleDecoder::value(const std::uint8_t* pixels, std::size_t sample, bool inverted) const {
  if (storage_.is_float()) {
    const float stored = float_at(pixels + storage_.bytes_in(sample), storage_.bits);
    return inverted ? 1 - stored : stored;
  }
  const unsigned top = (1U << storage_.bits) - 1, stored = whole_number(pixels, sample);
  const unsigned level = (inverted ? top - stored : stored) * static_cast<unsigned>(top_level_) / top;
  return static_cast<float>(level) / top_level_;
}

void SampleDecoder::send_colors(const std::uint8_t* pixels, int y, std::span<const int> wanted,
                                const RowSink& sink) const {
  constexpr int alpha_row = 4;
  const std::size_t width = storage_.width, samples = storage_.samples;
  std::vector<float> floats((alpha_row + 1) * width);
  const auto row = [&](int index) { return &floats[index * width]; };
  const auto unpack = [&](std::size_t sample, bool inverted, float* out) {
    for (std::size_t x = 0; x < width; ++x) out[x] = value(pixels, x * samples + sample, inverted);
  };
  if (storage_.paletted()) {
    for (std::size_t x = 0; x < width; ++x) {
      const unsigned index = whole_number(pixels, x * samples);
      for (int c = 0; c < 3; ++c) row(c)[x] = palette_[c][index];
    }
  } else {
    for (int c = 0; c < storage_.color_samples(); ++c)
      unpack(c, storage_.photometric == PHOTOMETRIC_MINISWHITE, row(c));
  }
  if (storage_.has_alpha()) unpack(samples - 1, false, row(alpha_row));
  if (inks_) {
    inks_->to_rgb({row(0), row(1), row(2), row(3)}, storage_.alpha == EXTRASAMPLE_ASSOCALPHA ? row(alpha_row) : nullptr,
                  static_cast<int>(width));
  }
  std::vector<const float*> rows;
  for (const int c : wanted) rows.push_back(row(storage_.has_alpha() && c == channel_count() - 1 ? alpha_row : c));
  sink(y, rows);
}

void SampleDecoder::send_indices(const std::uint8_t* pixels, int y, const RowSink& sink) const {
  std::vector<float> indices(storage_.width);
  for (std::size_t x = 0; x < indices.size(); ++x)
    indices[x] = static_cast<float>(whole_number(pixels, x * storage_.samples));
  sink(y, std::array<const float*, 1>{indices.data()});
}

}  // namespace limn::io::tiff
