#include "core/compare/update.h"

#include <numeric>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/image_io.h"
#include "core/io/input_file.h"
#include "core/io/output_file.h"

namespace limn::compare {
namespace {

/// One name for all the spellings of a format or its extension.
std::string format_name(std::string_view name) {
  if (name.starts_with('.')) name.remove_prefix(1);
  const io::Format* format = io::find_format(name == "targa" ? "tga" : name);
  return format != nullptr ? format->name : lower_case(name);
}

void read_every_pixel(const std::filesystem::path& file) {
  const auto reader = io::open_image(file);
  for (int part = 0; part < std::ssize(reader->header().parts); ++part) {
    std::vector<int> channels(reader->header().parts[part].channels.size());
    std::iota(channels.begin(), channels.end(), 0);
    reader->read(part, channels, [](int, std::span<const float* const>) {});
  }
}

}  // namespace

void check_can_update(const Pair& pair) {
  if (!pair.absence.empty()) return;
  if (pair.reference == "-") throw usage_error("--update cannot write to standard input; name the reference's file");
  const std::filesystem::path actual = pair.actual, reference = pair.reference;
  const std::string format =
      format_name(actual.has_extension() ? actual.extension().string() : io::open_image(actual)->header().format);
  if (format != format_name(reference.extension().string())) {
    throw usage_error("{}: --update copies files as they are, and {} is {}; give the reference the same extension",
                      pair.reference, io::display_name(pair.actual), format);
  }
}

void update_reference(Result& result) {
  if (result.status != Status::failed || !result.pair.absence.empty()) return;
  try {
    read_every_pixel(result.pair.actual);
    io::write_file(result.pair.reference, io::read_file(result.pair.actual, INT64_MAX), io::Replacing::input);
    result.status = Status::updated;
  } catch (const Error& error) {
    result.status = Status::error;
    result.reason = error.what();
  }
}

}  // namespace limn::compare
