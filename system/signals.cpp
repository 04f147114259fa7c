#include "system/signals.h"

#include <pthread.h>

#include <csignal>
#include <thread>

#include "system/whole_write.h"

namespace limn::system {

void handle_signals() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t stopping;
  sigemptyset(&stopping);
  sigaddset(&stopping, SIGINT);
  sigaddset(&stopping, SIGTERM);
  struct sigaction hang_up {};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaddset(&stopping, SIGHUP);  // Not under nohup.
  pthread_sigmask(SIG_BLOCK, &stopping, nullptr);
  std::thread([stopping] {
    int received = 0;
    sigwait(&stopping, &received);
    halt_writing();
    std::signal(received, SIG_DFL);  // Dying of the signal tells a shell to stop its loop too.
    pthread_sigmask(SIG_UNBLOCK, &stopping, nullptr);
    std::raise(received);
  }).detach();
}

}  // namespace limn::system
