#pragma once

#include <filesystem>
#include <string_view>

namespace limn::io {

/// Gives `path` these bytes, whole or not at all, making missing folders; "-" is standard output. Throws a file
/// Error, and then leaves whatever was there before.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Waits until no temporary file has a name, and blocks every later write for good. For a process about to die.
void halt_writing();

}  // namespace limn::io
