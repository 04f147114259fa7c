#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace limn::tune {

/// Keys, and places in lists from 0.
using TomlPath = std::vector<std::variant<std::string, std::size_t>>;

/// Where one thing stands in a TOML text. Positions are bytes, and ends are one past.
struct TomlItem {
  enum class Kind {
    section,  ///< A [header] and its lines, with the comments that touch them; but not the file's opening ones.
    line,     ///< key = value, from the start of its line to the start of the next.
    member,   ///< key = value in an inline table.
    element,  ///< A value in a list.
  };

  Kind kind;
  TomlPath path;
  std::size_t depth;  ///< How much of the path is that of what holds it; 0 for a section.
  std::size_t begin, end = 0;
  std::size_t value_begin = 0, value_end = 0;  ///< A section's value is its header and its lines.
};

/// From the # to before the line break.
struct TomlComment {
  std::size_t begin, end;
};

/// Each is in the order of the text.
struct TomlOutline {
  std::vector<TomlItem> items;
  std::vector<TomlComment> comments;
};

/// The text must be valid TOML that ends with a line break.
TomlOutline outline_of(std::string_view text);

}  // namespace limn::tune
