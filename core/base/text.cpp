#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

namespace limn {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text, auto... base) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const std::size_t first = text.find_first_not_of(space);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(space) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    pieces.push_back(text.substr(0, end));
  }
  return pieces;
}

std::string list_some(const std::vector<std::string>& items, std::size_t most) {
  const std::size_t shown = std::min(items.size(), most);
  const std::string list = fmt::format("{}", fmt::join(items.data(), items.data() + shown, ", "));
  return shown == items.size() ? list : fmt::format("{} and {} more", list, items.size() - shown);
}

std::optional<long long> to_integer(std::string_view text, int base) { return parse_whole_text<long long>(text, base); }

std::optional<double> to_number(std::string_view text) { return parse_whole_text<double>(text); }

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates, std::string_view quote) {
  constexpr std::size_t longest_name = 200;
  for (const std::string& name : nearest_names(word, candidates, word.size() <= longest_name ? 1 : 0)) {
    const auto bare = [](std::string_view text) {
      return lower_case(text.substr(std::min(text.find_first_not_of('-'), text.size())));
    };
    const std::string typed = bare(word), known = bare(name);
    const bool is_part = typed.size() > 2 && known.find(typed) != std::string::npos;
    const bool is_shuffled = std::ranges::is_permutation(typed, known);
    if (is_part || edit_distance(typed, known) <= std::max<std::size_t>(typed.size() / 3, is_shuffled ? 2 : 1))
      return fmt::format("; the nearest is {0}{1}{0}", quote, name);
  }
  return "";
}

std::vector<std::string> nearest_names(std::string_view word, const std::vector<std::string>& candidates,
                                       std::size_t count) {
  constexpr std::size_t longest_compared = 200;
  const std::string wanted = lower_case(word.substr(0, longest_compared));
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const std::string& candidate : candidates) {
    const std::string lower = lower_case(candidate).substr(0, longest_compared);
    const bool holds_word = wanted.size() > 2 && lower.find(wanted) != std::string::npos;
    ranked.emplace_back(std::min(2 * edit_distance(wanted, lower), holds_word ? 3 : SIZE_MAX), candidate);
  }
  std::sort(ranked.begin(), ranked.end());
  ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
  std::vector<std::string> nearest;
  for (std::size_t i = 0; i < std::min(count, ranked.size()); ++i) nearest.push_back(ranked[i].second);
  return nearest;
}

}  // namespace limn
