#pragma once

#include <string>
#include <vector>

#include "core/io/image.h"

namespace limn::io {

/// A format that limn writes.
struct Format {
  std::string name;
  std::vector<std::string> extensions;
  std::vector<SampleType> types;
  std::vector<std::string> compressions;
  bool has_alpha = true;

  bool holds(SampleType type) const;
  /// `type` if the format holds it, else the nearest that it does.
  SampleType nearest_type(SampleType type) const;
  /// Throws a usage Error unless the text is NAME[:LEVEL] for one of the format's compressions.
  void check_compression(const std::string& text) const;
};

const std::vector<Format>& output_formats();

/// By its name or one of its extensions, in any letter case; null if there is none.
const Format* find_format(std::string_view name);

}  // namespace limn::io
