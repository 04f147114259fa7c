#pragma once

#include <span>

/// What a local server needs from the system.
namespace limn::system {

/// Fills `bytes`, at most 256 of them, with numbers that nobody can guess. Throws std::system_error.
void fill_with_secret(std::span<unsigned char> bytes);

/// Lets a socket listen on a port that was closed a moment ago, but not on one in use, and hides it from children.
void prepare_listener(int socket);

}  // namespace limn::system
