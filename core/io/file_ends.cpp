#include "core/io/file_ends.h"

namespace limn::io {
namespace {

bool has_before(const InputFile& file, std::uint64_t end, std::string_view bytes) {
  std::string found(bytes.size(), '\0');
  return end >= bytes.size() && end <= file.size() &&
         file.read_at(found.data(), found.size(), end - found.size()) == found.size() && found == bytes;
}

}  // namespace

bool has_zeros_before(const InputFile& file, std::uint64_t end) {
  return has_before(file, end, std::string(too_many_zeros, '\0'));
}

bool has_end_marker(const InputFile& file, std::string_view marker) {
  return has_before(file, file.size(), marker) || file.contents()->rfind(marker) != std::string::npos;
}

}  // namespace limn::io
