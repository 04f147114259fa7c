#pragma once

#include <string_view>

#include "core/io/input_file.h"

/// A file that is still being copied may have its full size, and zeros where its end will be. Codecs without a checksum
/// would decode those as pixels. Zeros after the last of the pixels are only padding.
namespace limn::io {

inline constexpr const char* unfinished = "its end is missing; the file is cut short or still being written";

/// More zeros than any compressor leaves at the end of its data.
inline constexpr std::size_t too_many_zeros = 129;

/// Whether there are too many zeros just before that offset.
bool has_zeros_before(const InputFile& file, std::uint64_t end);

/// Whether the file holds the marker. Other data may follow it.
bool has_end_marker(const InputFile& file, std::string_view marker);

}  // namespace limn::io
