#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "system/files.h"

namespace limn::io {

inline constexpr const char* file_changed = "it changed while it was being read";

/// Bytes that any thread can read at any offset. A pipe, or "-", is read to its end once and kept, so that it can be
/// opened again. Failures are std::system_error.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  static InputFile in_memory(std::string bytes);

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const { return size_; }
  /// Returns fewer than `count` only at the end of the file.
  std::size_t read_at(void* out, std::size_t count, std::uint64_t offset) const;
  /// For callbacks from C: returns -1 instead of throwing.
  std::int64_t try_read_at(void* out, std::size_t count, std::uint64_t offset) const;
  std::shared_ptr<const std::string> contents() const;

 private:
  InputFile() = default;

  std::filesystem::path path_;
  std::optional<system::ReadableFile> file_;
  std::shared_ptr<const std::string> memory_;
  std::uint64_t size_ = 0;
};

/// A whole small file, which is noted as an input. Throws a file Error if it cannot be read or holds more than `limit`
/// bytes.
std::string read_file(const std::filesystem::path& path, std::int64_t limit);

/// Remembers that the process has read this file, such as a recipe, a manifest or a LUT, so that no output replaces it.
/// Images are not noted, as a run lists those before it starts.
void note_input(const std::filesystem::path& path);
/// Whether the file was noted, under any name, and has not changed since.
bool is_noted_input(const std::filesystem::path& path);

}  // namespace limn::io
