#include "cli/report_page.h"

#include <map>

#include "core/base/text.h"

namespace limn::cli {
namespace {

constexpr EmbeddedText report_files[] = {
#include "embedded/report_pages.inc"
};

}  // namespace

std::string report_page(const std::string& json) {
  std::map<std::string_view, std::string_view> pieces{{"data", json}};
  for (const auto& [name, text] : report_files) pieces[name] = text;
  std::string page;
  std::string_view rest = pieces.at("report.html");
  for (std::size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const std::size_t close = rest.find("}}", open);
    page.append(rest.substr(0, open)).append(pieces.at(rest.substr(open + 2, close - open - 2)));
    rest.remove_prefix(close + 2);
  }
  return page.append(rest);
}

}  // namespace limn::cli
