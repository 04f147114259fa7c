#include <httplib.h>

#include "cli/tune/http.h"

namespace limn::http {
namespace {

Request request_of(const httplib::Request& request) {
  const auto only = [&](const char* header) {
    return request.get_header_value_count(header) == 1 ? request.get_header_value(header) : "";
  };
  return {request.method, request.path, only("Host"),
          request.has_header("Origin") ? std::optional(only("Origin")) : std::nullopt};
}

/// 0 if the request may go on. The library's own limit covers neither chunked nor compressed bodies.
int refusal(const Service& service, const httplib::Request& request) {
  if (!service.admits(request_of(request))) return 403;
  if (request.method != "GET" && request.method != "POST") return 405;
  if (request.has_header("Content-Encoding") || request.has_header("Range")) return 400;
  if (request.has_header("Transfer-Encoding")) return 411;
  return request.method == "POST" && !request.has_header("Content-Length") ? 411 : 0;
}

/// Through a provider, because the library would compress plain content, which takes longer than sending it.
void send(const Response& answer, httplib::Response& response) {
  response.status = answer.status;
  if (!answer.location.empty()) response.set_header("Location", answer.location);
  const std::size_t length = answer.body.size() + (answer.more ? answer.more->size() : 0);
  if (length == 0) return;
  const auto provide = [answer](std::size_t offset, std::size_t, httplib::DataSink& sink) {
    const std::string_view rest = offset < answer.body.size()
                                      ? std::string_view(answer.body).substr(offset)
                                      : std::string_view(*answer.more).substr(offset - answer.body.size());
    return sink.write(rest.data(), rest.size());
  };
  response.set_content_provider(length, answer.type, provide);
}

void configure(httplib::Server& server, const Service& service) {
  // The default is SO_REUSEPORT, under which a second server would share the port.
  server.set_socket_options(service.prepare_socket);
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(1);  // The unread body of a refused request is never taken for the next one.
  server.set_payload_max_length(service.most_bytes);
  server.set_default_headers(
      {{"Cache-Control", "no-store"},
       {"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    const int status = refusal(service, request);
    if (status == 0) return httplib::Server::HandlerResponse::Unhandled;
    response.status = status;
    response.set_content("Refused. Open the whole address that limn tune printed.\n", "text/plain");
    return httplib::Server::HandlerResponse::Handled;
  });
  const httplib::Server::Handler handle = [&](const httplib::Request& request, httplib::Response& response) {
    send(service.answer(request_of(request), request.body), response);
  };
  server.Get(".*", handle).Post(".*", handle);
}

}  // namespace
}  // namespace limn::http

__attribute__((visibility("default"))) int limn_serve_http(const limn::http::Service& service) {
  constexpr const char* loopback = "127.0.0.1";
  httplib::Server server;
  limn::http::configure(server, service);
  const int port = service.port == 0                             ? server.bind_to_any_port(loopback)
                   : server.bind_to_port(loopback, service.port) ? service.port
                                                                 : -1;
  if (port < 0) return errno;
  service.on_listening(port);
  server.listen_after_bind();
  return errno;
}
