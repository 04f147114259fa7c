#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "system/descriptor.h"

/// What std::filesystem cannot do. Failures are std::system_error.
namespace limn::system {

/// Equal for all the names of one file.
struct FileIdentity {
  std::uint64_t device = 0, number = 0;
  auto operator<=>(const FileIdentity&) const = default;  // NOLINT(modernize-use-nullptr): there is no pointer.
};

/// Nothing unless the path leads to a plain file. "-" is whatever standard input reads.
std::optional<FileIdentity> identity_of(const std::filesystem::path& path);

/// A text that changes whenever the file is written, replaced, made or removed.
std::string change_stamp(const std::filesystem::path& path);

/// Why the account may not change this file, or make files in this folder; else no error. A file that nobody has leave
/// to write is read-only for root too.
std::error_code write_obstacle(const std::filesystem::path& path);

/// Reads a pipe or a socket to its end. "-" is standard input. Throws std::runtime_error for a terminal.
std::string read_stream(const std::filesystem::path& path);

/// An open file that any thread can read at any offset.
class ReadableFile {
 public:
  explicit ReadableFile(const std::filesystem::path& path);
  explicit ReadableFile(Descriptor descriptor);

  std::uint64_t size() const;
  /// Returns fewer than `count` only at the end of the file.
  std::size_t read_at(void* out, std::size_t count, std::uint64_t offset) const;

 private:
  Descriptor descriptor_;
};

}  // namespace limn::system
