#pragma once

#include <filesystem>
#include <string_view>

#include "system/whole_write.h"

namespace limn::io {

using system::Durability;

/// Writes whole or not at all, as system::write_whole does, and throws a file Error that names the file.
void write_file(const std::filesystem::path& path, std::string_view bytes, Durability durability = Durability::cached);

}  // namespace limn::io
