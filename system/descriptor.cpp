#include "system/descriptor.h"

#include <unistd.h>

namespace limn::system {

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void Descriptor::close() { checked(::close(std::exchange(descriptor_, -1))); }

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) bytes.remove_prefix(checked(write(descriptor, bytes.data(), bytes.size())));
}

}  // namespace limn::system
