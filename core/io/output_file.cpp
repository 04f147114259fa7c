#include "core/io/output_file.h"

#include "core/base/error.h"
#include "core/io/input_file.h"
#include "system/whole_write.h"

namespace limn::io {

void write_file(const std::filesystem::path& path, std::string_view bytes, Replacing replacing) {
  if (replacing == Replacing::output && is_noted_input(path))
    throw file_error("{} is an input; choose another output", path.string());
  try {
    using system::Durability;
    system::write_whole(path, bytes, replacing == Replacing::input ? Durability::on_disk : Durability::cached);
  } catch (const std::system_error& error) {
    throw file_error("{}: cannot be written: {}", path == "-" ? "standard output" : path.string(),
                     error.code().message());
  }
}

}  // namespace limn::io
