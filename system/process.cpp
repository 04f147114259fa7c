#include "system/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "system/files.h"

namespace limn::system {
namespace {

/// Starts the program with these as its three standard streams, and without the signals that limn holds back.
int spawn_and_wait(std::vector<std::string> words, const std::array<int, 3>& streams, int flags) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, static_cast<short>(flags | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0) throw std::system_error(failure, std::generic_category());

  int status = 0;
  checked(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Unlike a pipe, a file in memory never fills up, so neither process waits for the other.
Descriptor memory_file() { return Descriptor(checked(memfd_create("limn", MFD_CLOEXEC))); }

std::string contents_of(Descriptor descriptor) {
  const ReadableFile file(std::move(descriptor));
  std::string bytes(file.size(), '\0');
  bytes.resize(file.read_at(bytes.data(), bytes.size(), 0));
  return bytes;
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& words, std::string_view input) {
  Descriptor in = memory_file(), out = memory_file(), err = memory_file();
  write_all(in.get(), input);
  checked(lseek(in.get(), 0, SEEK_SET));
  const int status = spawn_and_wait(words, {in.get(), out.get(), err.get()}, 0);
  return {status, contents_of(std::move(out)), contents_of(std::move(err))};
}

bool open_in_browser(const std::string& address) {
  try {
    const Descriptor null(checked(open("/dev/null", O_RDWR | O_CLOEXEC)));
    return spawn_and_wait({"xdg-open", address}, {null.get(), null.get(), null.get()}, POSIX_SPAWN_SETSID) == 0;
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace limn::system
