#pragma once

#include <memory>
#include <optional>

#include "core/io/image.h"
#include "core/io/input_file.h"

/// Everyday PNG, JPEG and TIFF, through their own libraries. An unusual variant gives null, or no value, and is left
/// to the general route. A file must outlive its reader. Failures are std::runtime_error.
namespace limn::io {

inline constexpr const char* several_pictures =
    "it holds several pictures, and in this format limn reads only the first; save them as a sequence";

std::unique_ptr<ImageReader> open_png(const InputFile& file, int picture);
std::unique_ptr<ImageReader> open_jpeg(const InputFile& file, int picture);
std::unique_ptr<ImageReader> open_tiff(const InputFile& file, int picture);

/// Puts right the orientation in what the general route made of a TIFF. Throws if it would misread the pixels.
void amend_general_tiff(const InputFile& file, int picture, Header& header);

std::optional<std::string> encode_png(const Encoding& encoding, std::span<const OutputPart> parts);
std::optional<std::string> encode_jpeg(const Encoding& encoding, std::span<const OutputPart> parts);
std::optional<std::string> encode_tiff(const Encoding& encoding, std::span<const OutputPart> parts);

/// The NAME and the LEVEL of NAME[:LEVEL], or the fallback where there is none.
std::string compression_name(const Encoding& encoding, std::string_view fallback);
int compression_level(const Encoding& encoding, int fallback);

}  // namespace limn::io
