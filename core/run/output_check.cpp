#include "core/run/output_check.h"

#include <set>

#include "core/base/error.h"
#include "system/files.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

/// Why nothing can be made in the folder or, if it is missing, in the nearest one above it; else no error.
std::error_code obstacle(fs::path folder) {
  std::error_code unreadable;
  while (!fs::exists(folder, unreadable) && folder.has_relative_path()) folder = folder.parent_path();
  if (!fs::is_directory(folder, unreadable)) return std::make_error_code(std::errc::not_a_directory);
  return system::write_obstacle(folder);
}

}  // namespace

void check_writable(std::span<const fs::path> outputs) {
  std::set<fs::path> checked;
  for (const fs::path& output : outputs) {
    if (output == "-" || checked.contains(output.parent_path())) continue;
    // Links, pipes and devices are written through, whatever their own folder allows.
    std::error_code absent;
    const fs::file_status status = fs::symlink_status(output, absent);
    if (fs::exists(status) && !fs::is_regular_file(status)) continue;
    if (const std::error_code problem = obstacle(fs::absolute(output).parent_path()))
      throw file_error("{}: cannot be written: {}", output.string(), problem.message());
    checked.insert(output.parent_path());
  }
}

}  // namespace limn
