#include "system/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace limn::system {
namespace {

bool read_status(const std::filesystem::path& path, struct stat& status) {
  return (path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) == 0;
}

}  // namespace

std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  struct stat status {};
  if (!read_status(path, status) || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

std::string change_stamp(const std::filesystem::path& path) {
  struct stat status {};
  if (!read_status(path, status)) return "absent;";
  return fmt::format("{} {} {}.{};", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::error_code write_obstacle(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || eaccess(path.c_str(), S_ISDIR(status.st_mode) ? W_OK | X_OK : W_OK) != 0)
    return {errno, std::generic_category()};
  const bool is_protected = S_ISREG(status.st_mode) && (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
  return is_protected ? std::make_error_code(std::errc::permission_denied) : std::error_code();
}

std::string read_stream(const std::filesystem::path& path) {
  const Descriptor pipe(checked(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)));
  if (isatty(pipe.get()) != 0) throw std::runtime_error("it is a terminal; pipe an image in, or name a file");
  std::string bytes;
  std::array<char, 65536> block{};
  while (const ssize_t count = checked(read(pipe.get(), block.data(), block.size()))) bytes.append(block.data(), count);
  return bytes;
}

ReadableFile::ReadableFile(const std::filesystem::path& path)
    : descriptor_(checked(open(path.c_str(), O_RDONLY | O_CLOEXEC))) {}

ReadableFile::ReadableFile(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

std::uint64_t ReadableFile::size() const {
  struct stat status {};
  checked(fstat(descriptor_.get(), &status));
  return status.st_size;
}

std::size_t ReadableFile::read_at(void* out, std::size_t count, std::uint64_t offset) const {
  char* bytes = static_cast<char*>(out);
  std::size_t done = 0;
  for (ssize_t got = 1; got > 0 && done < count; done += got)
    got = checked(pread(descriptor_.get(), bytes + done, count - done, static_cast<off_t>(offset + done)));
  return done;
}

}  // namespace limn::system
