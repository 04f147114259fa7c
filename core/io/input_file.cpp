#include "core/io/input_file.h"

#include <map>
#include <mutex>
#include <set>

#include "core/base/error.h"

namespace limn::io {
namespace {

std::shared_ptr<const std::string> drain_once(const std::filesystem::path& path) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, std::shared_ptr<const std::string>> drained;
  const std::lock_guard lock(mutex);
  if (!drained.contains(path)) drained[path] = std::make_shared<const std::string>(system::read_stream(path));
  return drained[path];
}

std::mutex noting;
std::set<std::string> noted_stamps;

}  // namespace

InputFile::InputFile(std::filesystem::path path) : path_(std::move(path)) {
  using std::filesystem::file_type;
  std::error_code problem;
  const file_type type = path_ == "-" ? file_type::fifo : std::filesystem::status(path_, problem).type();
  if (type == file_type::directory) problem = std::make_error_code(std::errc::is_a_directory);
  if (problem) throw std::system_error(problem);
  if (type == file_type::fifo || type == file_type::socket) {
    memory_ = drain_once(path_);
    size_ = memory_->size();
  } else {
    size_ = file_.emplace(path_).size();
  }
}

InputFile InputFile::in_memory(std::string bytes) {
  InputFile file;
  file.size_ = bytes.size();
  file.memory_ = std::make_shared<const std::string>(std::move(bytes));
  return file;
}

std::size_t InputFile::read_at(void* out, std::size_t count, std::uint64_t offset) const {
  if (offset >= size_) return 0;
  return file_ ? file_->read_at(out, count, offset) : memory_->copy(static_cast<char*>(out), count, offset);
}

std::int64_t InputFile::try_read_at(void* out, std::size_t count, std::uint64_t offset) const {
  try {
    return static_cast<std::int64_t>(read_at(out, count, offset));
  } catch (const std::system_error&) {
    return -1;
  }
}

std::shared_ptr<const std::string> InputFile::contents() const {
  if (memory_) return memory_;
  std::string bytes(size_, '\0');
  bytes.resize(read_at(bytes.data(), bytes.size(), 0));
  return std::make_shared<const std::string>(std::move(bytes));
}

std::string read_file(const std::filesystem::path& path, std::int64_t limit) {
  try {
    const InputFile file(path);
    if (file.size() > static_cast<std::uint64_t>(limit)) {
      throw file_error("{}: {} bytes are past the limit of {} MB", path.string(), file.size(), limit >> 20);
    }
    note_input(path);
    return *file.contents();
  } catch (const std::system_error& error) {
    throw file_error("{}: cannot be read: {}", path.string(), error.what());
  }
}

void note_input(const std::filesystem::path& path) {
  if (!system::identity_of(path)) return;
  const std::lock_guard lock(noting);
  noted_stamps.insert(system::change_stamp(path));
}

bool is_noted_input(const std::filesystem::path& path) {
  const std::string stamp = system::change_stamp(path);
  const std::lock_guard lock(noting);
  return path != "-" && noted_stamps.contains(stamp);
}

}  // namespace limn::io
