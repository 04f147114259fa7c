#include "core/io/output_file.h"

#include "core/base/error.h"

namespace limn::io {

void write_file(const std::filesystem::path& path, std::string_view bytes, Durability durability) {
  try {
    system::write_whole(path, bytes, durability);
  } catch (const std::system_error& error) {
    throw file_error("{}: cannot be written: {}", path == "-" ? "standard output" : path.string(),
                     error.code().message());
  }
}

}  // namespace limn::io
