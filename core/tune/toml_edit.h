#pragma once

#include "core/base/json.h"
#include "core/tune/toml_outline.h"

/// Changes to a TOML text that leave the rest of it, comments and layout included, as it was. A table or an entry of a
/// list moves and goes with the comments that touch it. No other comment is lost or passes to a neighbour.
namespace limn::tune {

struct TomlEdit {
  enum class Kind {
    set,     ///< A key's value, or that of an entry that is there.
    erase,   ///< A key or an entry. A key that has a comment is commented out.
    append,  ///< To a list, which need not be there yet.
    lift,    ///< Swaps an entry with the one before it.
  };

  Kind kind;
  TomlPath path;
  Json value{};
};

/// What the text means. Dates, infinities and NaN become text. Throws a usage Error that gives the line.
Json toml_tree(std::string_view text);

/// Whatever the order of keys. A table or list that is empty in `a` may be missing from `b`.
bool means_the_same(const Json& a, const Json& b);

/// As TOML spells it, on one line.
std::string toml_text(const Json& value);

/// The result is read back, and is refused with a usage Error unless it means exactly what was asked for.
std::string edit_toml(std::string text, const TomlEdit& edit);

}  // namespace limn::tune
