#pragma once

#include <filesystem>
#include <string_view>

namespace limn::system {

/// What a power cut soon after a write may cost.
enum class Durability {
  cached,   ///< The system writes the bytes out when it likes, so the file may come back empty.
  on_disk,  ///< The bytes reach the disk before they take the name: for a file whose loss no second run would mend.
};

/// Gives `path` these bytes, whole or not at all, making missing folders. Links are followed, and a file that is
/// replaced keeps its permissions; a read-only one is refused. "-" is standard output; it, pipes, devices and names
/// such as /dev/stdout are added to. Throws std::system_error, and then leaves whatever file was there before.
void write_whole(const std::filesystem::path& path, std::string_view bytes, Durability durability);

/// Waits until no temporary file has a name, and blocks every later write for good. For a process about to die.
void halt_writing();

}  // namespace limn::system
