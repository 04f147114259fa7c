#include "system/whole_write.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <charconv>
#include <mutex>
#include <random>
#include <tuple>

#include "system/descriptor.h"
#include "system/files.h"

namespace limn::system {
namespace {

namespace fs = std::filesystem;

constexpr mode_t anyone = 0666;  // Less the umask.
/// Held while a temporary file has a name.
std::mutex naming;

/// Has `make` create a hidden file beside `path`, then renames it over `path`.
void replace(const fs::path& path, auto make) {
  std::random_device random;
  const fs::path temporary = path.parent_path() / fmt::format(".limn-{:08x}{:08x}.tmp", random(), random());
  const std::lock_guard lock(naming);
  try {
    make(temporary);
    checked(rename(temporary.c_str(), path.c_str()));
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

/// Network file systems report a failed write only when a descriptor is closed; any copy of it will do.
void write_checked(int descriptor, std::string_view bytes) {
  write_all(descriptor, bytes);
  Descriptor(checked(fcntl(descriptor, F_DUPFD_CLOEXEC, 0))).close();
}

/// Gives a new file the permissions of the one at `path`, if any, as far as the account and the file system allow.
void inherit_access(int file, const fs::path& path) {
  struct stat old {};
  if (stat(path.c_str(), &old) != 0) return;
  constexpr auto same_owner = static_cast<uid_t>(-1);
  if (fchown(file, old.st_uid, old.st_gid) != 0) std::ignore = fchown(file, same_owner, old.st_gid);
  constexpr const char* access_list = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(path.c_str(), access_list, list.data(), list.size());
  if (size > 0) {
    fsetxattr(file, access_list, list.data(), size, 0);
  } else {
    fremovexattr(file, access_list);  // The folder's default.
  }
  fchmod(file, old.st_mode & ACCESSPERMS);
}

/// Fills a new file that will take the place of the one at `path`.
void fill(const Descriptor& file, const fs::path& path, std::string_view bytes, Durability durability) {
  inherit_access(file.get(), path);
  write_checked(file.get(), bytes);
  if (durability == Durability::on_disk) checked(fsync(file.get()));
}

/// A file with no name until it is whole leaves nothing behind, even after SIGKILL. NFS, for one, has none.
bool write_unnamed(const fs::path& path, std::string_view bytes, Durability durability) {
  const Descriptor file(open(path.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, anyone));
  if (file.get() < 0) return false;
  fill(file, path, bytes, durability);
  const std::string self = fmt::format("/proc/self/fd/{}", file.get());
  const auto link_as = [&](const fs::path& name) {
    return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW);
  };
  if (link_as(path) == 0) return true;
  if (errno != EEXIST) return false;
  replace(path, [&](const fs::path& temporary) { checked(link_as(temporary)); });
  return true;
}

/// Whether the path is in /proc/PID/fd, whose links stand for files that are already open.
bool names_descriptor(const fs::path& path) {
  return path.native().starts_with("/proc/") && path.parent_path().filename() == "fd";
}

/// Where the path leads, whether or not a file is there yet.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;  // As in Linux.
  path = fs::absolute(path);
  for (int links = 0; links <= most_links; ++links) {
    path = fs::weakly_canonical(path.parent_path()) / path.filename();
    if (names_descriptor(path) || !fs::is_symlink(path)) return path;
    path = path.parent_path() / fs::read_symlink(path);
  }
  throw std::system_error(ELOOP, std::generic_category());
}

}  // namespace

void write_whole(const fs::path& path, std::string_view bytes, Durability durability) {
  if (path == "-") return write_checked(STDOUT_FILENO, bytes);
  const fs::path target = follow_links(path);
  // /dev/stdout and its like share their position with whatever else writes there, such as a log.
  if (names_descriptor(target) && target.parent_path() == fs::canonical("/proc/self/fd")) {
    const std::string number = target.filename();
    int descriptor = -1;
    const char* end = number.data() + number.size();
    return write_checked(std::from_chars(number.data(), end, descriptor).ptr == end ? descriptor : -1, bytes);
  }
  if (names_descriptor(target) || (fs::exists(target) && !fs::is_regular_file(target))) {  // A pipe or a device.
    return write_checked(Descriptor(checked(open(target.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC))).get(), bytes);
  }
  // In this order, as another run may make the file between the two questions.
  if (const std::error_code problem = fs::exists(target) ? write_obstacle(target) : std::error_code())
    throw std::system_error(problem);
  fs::create_directories(target.parent_path());
  if (write_unnamed(target, bytes, durability)) return;
  replace(target, [&](const fs::path& temporary) {
    const Descriptor file(checked(open(temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, anyone)));
    fill(file, target, bytes, durability);
  });
}

void halt_writing() { naming.lock(); }

}  // namespace limn::system
