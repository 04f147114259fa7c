#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/io/image.h"
#include "core/io/input_file.h"

namespace limn::io {

/// How a format stores colour beside alpha.
enum class Alpha {
  none,
  straight,
  premultiplied,
  as_marked,  ///< Premultiplied, unless the file or its decoder says otherwise.
};

/// A row of the table of formats. What `open` or `encode` lacks or declines takes the general route.
struct Format {
  std::string name;
  std::vector<std::string> extensions;
  Alpha alpha = Alpha::as_marked;
  std::string signature{};  ///< What every file starts with, if no other format's files do.
  std::unique_ptr<ImageReader> (*open)(const InputFile&, int picture) = nullptr;
  std::optional<std::string> (*encode)(const Encoding&, std::span<const OutputPart>) = nullptr;
  std::vector<SampleType> types{};  ///< That limn writes; none if it only reads the format.
  std::vector<std::string> compressions{};
  bool has_alpha = alpha != Alpha::none;

  bool holds(SampleType type) const;
  /// `type` if the format holds it, else the nearest that it does.
  SampleType nearest_type(SampleType type) const;
  /// Throws a usage Error unless the text is NAME[:LEVEL] for one of the format's compressions.
  void check_compression(const std::string& text) const;
};

/// The formats that limn writes.
const std::vector<Format>& output_formats();

/// One that limn writes, by its name or one of its extensions, in any letter case; null if there is none.
const Format* find_format(std::string_view name);

/// By the file's first bytes where they tell, else by its extension. One that is not in the table is named after its
/// extension, and left to the general route. Throws std::runtime_error if the file cannot be an image.
Format format_of(const InputFile& file);

}  // namespace limn::io
