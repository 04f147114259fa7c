#pragma once

#include <filesystem>
#include <string_view>

namespace limn::io {

/// What a write may take the place of.
enum class Replacing {
  output,  ///< Only what a second run could make again: never a noted input.
  input,   ///< Also a file that was read. The new bytes then reach the disk before they take its name.
};

/// Writes whole or not at all, as system::write_whole does, and throws a file Error that names the file.
void write_file(const std::filesystem::path& path, std::string_view bytes, Replacing replacing = Replacing::output);

}  // namespace limn::io
