#include "core/base/selector.h"

#include <climits>

#include "core/base/text.h"

namespace limn {
namespace {

std::optional<std::uint32_t> to_index(std::string_view text, const std::string& whole) {
  text = trim(text);
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  const long long index = to_integer(text).value_or(LLONG_MAX);
  if (index > UINT32_MAX)
    throw usage_error("'{}' is too large for an index; write name:{} if it is a name", whole, whole);
  return static_cast<std::uint32_t>(index);
}

bool is_color(const std::string& text) {
  return text.size() == 7 && text[0] == '#' && text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos;
}

bool is_numeric(const std::string& text) { return text.find_first_not_of("0123456789,- ") == std::string::npos; }

}  // namespace

Selector parse_selector(const std::string& text) {
  if (text.empty()) throw usage_error("the value is empty");
  if (text.starts_with("name:")) return {.text = text, .name = text.substr(5)};
  if (is_color(text)) {
    return {.text = text,
            .kind = Selector::Kind::color,
            .color = static_cast<std::uint32_t>(to_integer(text.substr(1), 16).value_or(0))};
  }
  if (!is_numeric(text)) return {.text = text, .name = text};
  Selector selector{text, Selector::Kind::indices};
  for (const std::string_view piece : split(text, ',')) {
    const auto ends = split(piece, '-');
    const auto first = to_index(ends.front(), text), last = to_index(ends.back(), text);
    if (ends.size() > 2 || !first || !last || *first > *last) {
      throw usage_error("'{}' is not a list of indices such as 3,5-7; write name:{} if it is a name", text, text);
    }
    selector.ranges.emplace_back(*first, *last);
  }
  return selector;
}

std::string name_selector(const std::string& name) {
  return is_numeric(name) || is_color(name) || name.starts_with("name:") ? "name:" + name : name;
}

Param selectors(std::string name, std::vector<Selector>& values, std::string help) {
  return {std::move(name), std::move(help), Param::Kind::list, "WHAT",
          [&values](const std::string& given, const std::string&) { values.push_back(parse_selector(given)); }};
}

}  // namespace limn
