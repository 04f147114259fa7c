#pragma once

#include <optional>

#include "core/io/image.h"
#include "core/io/tiff/library.h"

namespace limn::io::tiff {

/// How a picture's pixels are stored. A strip counts as a tile as wide as the image.
struct Storage {
  std::uint32_t width = 0, height = 0, tile_width = 0, tile_height = 0;
  int samples = 0, bits = 0, sample_format = 0, photometric = 0, compression = 0;
  int alpha = EXTRASAMPLE_UNSPECIFIED;  ///< What the one extra sample is.
  bool tiled = false, planar = false;

  /// Also has the library decode JPEG's YCbCr, which then counts as RGB.
  explicit Storage(const File& file);

  bool paletted() const { return photometric == PHOTOMETRIC_PALETTE; }
  bool has_alpha() const { return alpha != EXTRASAMPLE_UNSPECIFIED; }
  bool is_float() const { return sample_format == SAMPLEFORMAT_IEEEFP; }
  /// The samples of a pixel that hold its colour; 0 if limn does not know how they do.
  int color_samples() const;
  std::size_t bytes_in(std::size_t sample_count) const { return (sample_count * bits + 7) / 8; }
  /// Of the channels that the reader gives.
  std::optional<SampleType> type() const;
  /// Whether the samples are the channels, just as they are stored.
  bool is_plain() const;

  bool operator==(const Storage&) const = default;
};

/// Whether limn's own reader knows the meaning of every tag that bears on the pixels.
bool is_understood(const File& file, const Storage& storage);

}  // namespace limn::io::tiff
