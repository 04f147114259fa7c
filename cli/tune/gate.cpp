#include "cli/tune/gate.h"

#include <fmt/ranges.h>

#include <array>
#include "system/serving.h"

namespace limn::cli {
namespace {

std::string random_folder() {
  std::array<unsigned char, 16> bytes{};
  system::fill_with_secret(bytes);
  return fmt::format("/{:02x}/", fmt::join(bytes, ""));
}

/// In a time that does not tell how much of it matched.
bool starts_with_secret(const std::string& path, const std::string& secret) {
  if (path.size() < secret.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= path[i] ^ secret[i];
  return difference == 0;
}

}  // namespace

Gate::Gate() : token_(random_folder()), ticket_(random_folder()) {}

std::string Gate::address() const { return fmt::format("http://127.0.0.1:{}{}", port_, token_); }

std::string Gate::one_time_address() const { return fmt::format("http://127.0.0.1:{}{}", port_, ticket_); }

bool Gate::admits(const http::Request& request) const {
  constexpr int unspoken_port = 80;
  const std::string port = port_ == unspoken_port ? "" : fmt::format(":{}", port_);
  if (request.host != "127.0.0.1" + port && request.host != "localhost" + port) return false;
  if (request.origin && *request.origin != "http://" + request.host) return false;
  return starts_with_secret(request.path, token_) || (!ticket_is_used_ && starts_with_secret(request.path, ticket_));
}

std::optional<std::string> Gate::name_in(const http::Request& request) const {
  return starts_with_secret(request.path, token_) ? std::optional(request.path.substr(token_.size())) : std::nullopt;
}

}  // namespace limn::cli
