#include "system/serving.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "system/descriptor.h"

namespace limn::system {

void fill_with_secret(std::span<unsigned char> bytes) { checked(getentropy(bytes.data(), bytes.size())); }

void prepare_listener(int socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  fcntl(socket, F_SETFD, FD_CLOEXEC);
}

}  // namespace limn::system
