#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace limn::io {

/// Returns a system call's result, or throws its errno as std::system_error.
template <class Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Descriptor() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  int get() const { return descriptor_; }
  /// Network file systems report a failed write only here.
  void close() { checked(::close(std::exchange(descriptor_, -1))); }

 private:
  int descriptor_;
};

}  // namespace limn::io
