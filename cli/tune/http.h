#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

/// What limn needs of an HTTP server. It lives in a module, so that no other command loads it and its TLS libraries.
namespace limn::http {

struct Request {
  std::string method, path, host;
  std::optional<std::string> origin;
};

struct Response {
  int status = 200;
  std::string type = "text/plain; charset=utf-8", body{};
  std::shared_ptr<const std::string> more{};  ///< Follows the body, and is not copied.
  std::string location{};
};

/// Several threads call `admits` and `answer` at once.
struct Service {
  int port;  ///< On 127.0.0.1; 0 for a free one.
  std::size_t most_bytes;
  void (*prepare_socket)(int socket) = nullptr;
  std::function<void(int port)> on_listening;
  /// Asked before the body is read.
  std::function<bool(const Request&)> admits;
  std::function<Response(const Request&, const std::string& body)> answer;
};

}  // namespace limn::http

/// The module's one export. It returns only if it cannot listen, with errno.
extern "C" int limn_serve_http(const limn::http::Service& service);
