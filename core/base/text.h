#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace limn {

/// A file that the build holds in the program; see cmake/Embed.cmake.
struct EmbeddedText {
  std::string_view name, text;
};

/// ASCII letters only.
std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
/// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, char separator);
/// "a, b, c and 4 more".
std::string list_some(const std::vector<std::string>& items, std::size_t most = 8);
/// The whole text as a number, spaces around it aside.
std::optional<long long> to_integer(std::string_view text, int base = 10);
std::optional<double> to_number(std::string_view text);
/// The `count` candidates that are spelled most like `word`, best first.
std::vector<std::string> nearest_names(std::string_view word, const std::vector<std::string>& candidates,
                                       std::size_t count);

/// "; the nearest is NAME", with the name between `quote`s, if the word could be a slip for one. Otherwise nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates, std::string_view quote = "'");

}  // namespace limn
