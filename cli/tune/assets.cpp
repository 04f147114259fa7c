#include "cli/tune/assets.h"

#include "core/base/json.h"
#include "core/base/text.h"

namespace limn::cli {
namespace {

constexpr EmbeddedText pages[] = {
#include "embedded/tune_pages.inc"
};
constexpr EmbeddedText looks[] = {
#include "core/base/text.h"
#include "embedded/tune_looks.inc"
};

std::string type_of(std::string_view name) {
  const char* kind = name.ends_with(".js") ? "javascript" : name.ends_with(".css") ? "css" : "html";
  return std::string("text/") + kind + "; charset=utf-8";
}

}  // namespace

std::optional<http::Response> tune_asset(std::string_view name) {
  if (name == "looks.json") {
    Json all = Json::array();
    for (const EmbeddedText& look : looks) all.push_back({{"name", look.name}, {"text", look.text}});
    return http::Response{200, "application/json", json_text(all)};
  }
  for (const EmbeddedText& page : pages) {
    if (page.name == (name.empty() ? "tune.html" : name))
      return http::Response{200, type_of(page.name), std::string(page.text)};
  }
  return std::nullopt;
}

}  // namespace limn::cli
