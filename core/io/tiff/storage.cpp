#include "core/io/tiff/storage.h"

#include <algorithm>

#include "core/base/limits.h"

namespace limn::io::tiff {

Storage::Storage(const File& file) : tiled(TIFFIsTiled(file.get()) != 0) {
  const auto small = [&](int tag, int fallback) { return file.field<std::uint16_t>(tag).value_or(fallback); };
  const auto large = [&](int tag, std::uint32_t fallback) { return file.field<std::uint32_t>(tag).value_or(fallback); };
  width = large(TIFFTAG_IMAGEWIDTH, 0);
  height = large(TIFFTAG_IMAGELENGTH, 0);
  tile_width = tiled ? large(TIFFTAG_TILEWIDTH, 0) : width;
  tile_height = tiled ? large(TIFFTAG_TILELENGTH, 0) : std::min(large(TIFFTAG_ROWSPERSTRIP, height), height);
  samples = small(TIFFTAG_SAMPLESPERPIXEL, 1);
  bits = small(TIFFTAG_BITSPERSAMPLE, 1);
  sample_format = small(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  photometric = small(TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  compression = small(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  planar = samples > 1 && small(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;

  std::uint16_t extras = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  if (extras == 1) alpha = kinds[0];
  if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !planar &&
      TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0)
    photometric = PHOTOMETRIC_RGB;
}

int Storage::color_samples() const {
  switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE: return 1;
    case PHOTOMETRIC_RGB: return 3;
    case PHOTOMETRIC_SEPARATED: return 4;
    default: return 0;
  }
}

std::optional<SampleType> Storage::type() const {
  if (is_float() && !paletted() && photometric != PHOTOMETRIC_SEPARATED) {
    if (bits == 16) return SampleType::half;
    if (bits == 24 || bits == 32 || bits == 64) return SampleType::float32;
  }
  if (sample_format != SAMPLEFORMAT_UINT || bits < 1) return std::nullopt;
  if (bits <= 16) return bits <= 8 || paletted() ? SampleType::uint8 : SampleType::uint16;
  return bits == 32 && is_plain() ? std::optional(SampleType::uint32) : std::nullopt;
}

bool Storage::is_plain() const {
  return (photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_RGB) &&
         (bits == 32 || (!is_float() && (bits == 8 || bits == 16)));
}

bool is_understood(const File& file, const Storage& storage) {
  // These codecs give pixels in a form of their own.
  constexpr int self_willed[] = {COMPRESSION_OJPEG, COMPRESSION_PIXARLOG, COMPRESSION_SGILOG, COMPRESSION_SGILOG24};
  const bool known_codec = TIFFIsCODECConfigured(storage.compression) != 0 &&
                           std::ranges::count(self_willed, storage.compression) == 0 &&
                           (storage.compression != COMPRESSION_JPEG || storage.bits == 8);
  const bool known_colors = storage.color_samples() > 0 &&
                            storage.samples == storage.color_samples() + (storage.has_alpha() ? 1 : 0) &&
                            file.field<std::uint16_t>(TIFFTAG_INKSET).value_or(INKSET_CMYK) == INKSET_CMYK;
  const bool sound_tiles = storage.tile_width > 0 && storage.tile_height > 0 &&
                           std::uint64_t{storage.tile_width} * storage.tile_height <= limits::pixels &&
                           (!storage.tiled || storage.tile_width * storage.bits % 8 == 0) &&
                           (!storage.planar || storage.bits % 8 == 0);
  const auto is = [&](int tag, std::uint32_t usual) { return file.field<std::uint32_t>(tag).value_or(usual) == usual; };
  const bool whole_and_flat = is(TIFFTAG_PIXAR_IMAGEFULLWIDTH, storage.width) &&
                              is(TIFFTAG_PIXAR_IMAGEFULLLENGTH, storage.height) && is(TIFFTAG_IMAGEDEPTH, 1);
  return storage.type() && known_colors && known_codec && sound_tiles && whole_and_flat;
}

}  // namespace limn::io::tiff
