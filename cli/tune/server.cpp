#include "cli/tune/server.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "cli/console.h"
#include "cli/tune/assets.h"
#include "cli/tune/gate.h"
#include "system/module.h"
#include "system/process.h"
#include "system/serving.h"

namespace limn::cli {
namespace {

/// A draft and the two texts that it goes on from, each at the limit, and some escapes.
constexpr std::size_t most_request_bytes = 4 * limits::recipe_bytes;

/// Hands work from any thread to the one that calls run().
class WorkQueue {
 public:
  void add(std::function<void()> work) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(work));
    added_.notify_one();
  }

  /// Until some work throws.
  [[noreturn]] void run() {
    for (;;) {
      std::unique_lock lock(mutex_);
      added_.wait(lock, [&] { return !waiting_.empty(); });
      const std::function<void()> work = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      work();
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable added_;
  std::deque<std::function<void()>> waiting_;
};

class PageServer {
 public:
  explicit PageServer(tune::Session& session) : session_(session) {}

  Gate gate;
  WorkQueue queue;

  /// A POST's answer is a line of JSON, and then any pixels.
  http::Response answer(const http::Request& request, const std::string& body) {
    const std::optional<std::string> name = gate.name_in(request);
    if (!name && gate.use_ticket()) return {.status = 303, .location = gate.address()};
    if (!name) return {.status = 403};
    if (request.method == "GET") return tune_asset(*name).value_or(http::Response{.status = 404});
    const auto task =
        std::make_shared<std::packaged_task<tune::Answer()>>([&] { return session_.answer(*name, body); });
    std::future<tune::Answer> pending = task->get_future();
    if (tune::Session::is_quick(*name)) {
      (*task)();
    } else {
      queue.add([task] { (*task)(); });
    }
    const tune::Answer answer = pending.get();
    return {200, "application/octet-stream", json_line(answer.body), answer.pixels};
  }

  void announce(bool open_browser) const {
    print_result(gate.address() + "\n");
    print_note("Ctrl-C ends it. Work that is not saved comes back the next time.");
    if (!session_.absence().empty()) print_note("The page waits for " + session_.absence());
    if (!open_browser) return;
    std::thread([address = gate.one_time_address()] {
      if (!system::open_in_browser(address)) print_note("xdg-open found no browser; open the address above.");
    }).detach();
  }

 private:
  tune::Session& session_;
};

}  // namespace

void serve_page(tune::Session& session, int port, bool open_browser) {
  const auto serve = system::load_module<decltype(limn_serve_http)>("limn_http", "limn_serve_http", "HTTP");
  const auto server = std::make_shared<PageServer>(session);
  const http::Service service{
      port,
      most_request_bytes,
      system::prepare_listener,
      [server, open_browser](int chosen) {
        server->gate.listen_on(chosen);
        server->queue.add([server, open_browser] { server->announce(open_browser); });
      },
      [server](const http::Request& request) { return server->gate.admits(request); },
      [server](const http::Request& request, const std::string& body) { return server->answer(request, body); }};
  std::thread([server, service, serve] {
    const std::string cause = std::generic_category().message(serve(service));
    server->queue.add([cause, wanted = service.port] {
      throw file_error("cannot listen on 127.0.0.1:{}: {}; give another --port, or none", wanted, cause);
    });
  }).detach();
  server->queue.run();
}

}  // namespace limn::cli
