#pragma once

#include <array>

#include "core/io/icc.h"
#include "core/io/tiff/storage.h"

namespace limn::io::tiff {

/// Whether a palette's entries run only to 255, as some old writers have them.
bool has_narrow_palette(const File& file, const Storage& storage);

/// Turns rows whose storage is not plain into grey or RGB, and alpha, as a viewer shows them.
class SampleDecoder {
 public:
  /// The storage must be understood.
  SampleDecoder(const File& file, const Storage& storage);

  int channel_count() const;
  /// Any thread may call these.
  void send_colors(const std::uint8_t* pixels, int y, std::span<const int> wanted, const RowSink& sink) const;
  void send_indices(const std::uint8_t* pixels, int y, const RowSink& sink) const;

 private:
  unsigned whole_number(const std::uint8_t* pixels, std::size_t sample) const;
  float value(const std::uint8_t* pixels, std::size_t sample, bool inverted) const;

  Storage storage_;
  float top_level_;  ///< Of the channels' type.
  std::array<std::vector<float>, 3> palette_;
  std::optional<Inks> inks_;
};

}  // namespace limn::io::tiff
