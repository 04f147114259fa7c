#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/image/box.h"

/// The types that cross the file interface. They belong to no image library.
///
/// Rows are always floats: 8- and 16-bit samples are scaled to 0..1, and uint32 samples keep their bits, so read
/// those with std::bit_cast. Colour and alpha are as stored.
namespace limn::io {

using kernels::Box;

enum class SampleType { uint8, uint16, half, float32, uint32 };
constexpr float largest_half = 65504;

inline bool is_integer(SampleType type) { return type != SampleType::half && type != SampleType::float32; }
inline int byte_size(SampleType type) {
  return type == SampleType::uint8 ? 1 : type == SampleType::uint16 || type == SampleType::half ? 2 : 4;
}
inline const char* type_name(SampleType type) {
  constexpr const char* names[] = {"uint8", "uint16", "half", "float", "uint32"};
  return names[static_cast<int>(type)];
}

struct Channel {
  std::string name;
  SampleType type = SampleType::float32;
  bool perceptually_linear = false;  ///< OpenEXR's hint to its lossy codecs.

  bool operator==(const Channel&) const = default;
};

/// Metadata under OpenEXR's names and types, whatever the format.
struct Attribute {
  std::string name, type;
  std::string bytes;                   ///< The value as OpenEXR stores it; for a string, its text.
  std::vector<std::string> strings{};  ///< Instead, for a stringvector.

  template <class Number>
  std::vector<Number> as() const {
    std::vector<Number> values(bytes.size() / sizeof(Number));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Number));
    return values;
  }
  bool operator==(const Attribute&) const = default;
};

struct Part {
  std::string name;
  Box data, display;
  std::vector<Channel> channels;
  std::vector<Attribute> attributes{};  ///< All but those that describe the layout.
  std::string compression{};
  bool tiled = false, deep = false, subsampled = false;
  bool stray_tiles = false;  ///< EXR scanlines with a leftover tile size, which misleads OpenEXR's C library.

  const Attribute* find(std::string_view attribute) const {
    for (const Attribute& candidate : attributes) {
      if (candidate.name == attribute) return &candidate;
    }
    return nullptr;
  }
};

struct Header {
  std::string format;  ///< "exr", "png", "tiff", "jpeg", or another of OpenImageIO's names.
  std::vector<Part> parts;
  bool straight_alpha = false;
  bool tagged_linear = false;  ///< By OpenImageIO's label. color_tags.h weighs it against the other tags.
  bool paletted = false;       ///< The channels hold a palette's colours; see ImageReader::read_palette_indices.
  bool more_metadata = false;  ///< From a format's own reader: the file has some that only the general route reads.
  int signed_top = 0;          ///< If its floats were signed 8- or 16-bit integers, the one that became 1.
};

/// Receives row y of each requested channel, across the part's data window. Called from several threads.
using RowSink = std::function<void(int y, std::span<const float* const> rows)>;

class ImageReader {
 public:
  virtual ~ImageReader() = default;
  virtual const Header& header() const = 0;
  /// Decodes those channels in one pass. Throws if any of the pixels cannot be read.
  virtual void read(int part, std::span<const int> channels, const RowSink& sink) = 0;
  /// Gives one row at a time of each pixel's place in the palette, as whole numbers. Only if Header::paletted.
  virtual void read_palette_indices(int /*part*/, const RowSink& /*sink*/) {
    throw std::logic_error("the image has no palette");
  }
  /// The numbers of the file's further pages or frames. Thumbnails and mip levels do not count. Throws if there are
  /// some that cannot be read.
  virtual std::vector<int> other_pictures() { return {}; }
};

struct OutputPart {
  Part layout;
  /// Returns row y of a channel across the data window, in `scratch` if it likes. Called from several threads.
  std::function<const float*(int channel, int y, float* scratch)> row;
};

struct Encoding {
  std::string format;
  std::string compression{};  ///< NAME[:LEVEL]; empty for the format's default.
  bool straight_alpha = false;
  bool srgb = false;  ///< Tag the file so.
};

}  // namespace limn::io
