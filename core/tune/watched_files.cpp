#include "core/tune/watched_files.h"

#include "core/base/error.h"
#include "core/run/file_pattern.h"
#include "system/files.h"

namespace limn::tune {

bool is_stream(const std::filesystem::path& path) {
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::status(path, absent);
  return path == "-" || (exists(status) && !is_regular_file(status));
}

std::filesystem::path WatchedFiles::resolve(const std::filesystem::path& name) {
  if (const auto known = files_.find(name); known != files_.end()) return known->second.path;
  std::filesystem::path path = FileSequence(name).file(frame_);
  if (is_stream(path))
    throw file_error("{}: tune reads a file more than once, so it must be a plain file", path.string());
  files_[name] = {path, system::change_stamp(path)};
  return path;
}

std::string WatchedFiles::stamp_then() const {
  std::string all;
  for (const auto& [name, file] : files_) all += file.stamp;
  return all;
}

std::string WatchedFiles::stamp_now() const {
  std::string all;
  for (const auto& [name, file] : files_) all += system::change_stamp(file.path);
  return all;
}

}  // namespace limn::tune
