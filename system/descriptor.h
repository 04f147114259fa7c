#pragma once

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

namespace limn::system {

/// Returns a system call's result, or throws its errno as std::system_error.
template <class Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

/// Owns an open file's number.
class Descriptor {
 public:
  explicit Descriptor(int descriptor) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Descriptor();

  int get() const { return descriptor_; }
  /// Network file systems report a failed write only here.
  void close();

 private:
  int descriptor_;
};

void write_all(int descriptor, std::string_view bytes);

}  // namespace limn::system
