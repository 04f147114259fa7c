#pragma once

#include "cli/command.h"

namespace limn::generate {

using Groups = std::vector<std::pair<std::string, Params>>;

struct Term {
  std::string name, meaning;
};

/// What a command takes from one group of the shared flags.
struct Borrowed {
  std::string group;
  std::vector<std::string> only;  ///< Flags, with their dashes. Empty if it takes them all.
};

struct CommandPage {
  cli::Description description;
  std::string usage;
  Params params;  ///< All that it takes.
  Groups own;
  std::vector<Borrowed> borrowed;
};

/// Everything that the generated files say. Its params only describe; they cannot be set.
struct Manual {
  std::vector<CommandPage> commands;
  Groups shared;  ///< The flags that most commands have, word for word.
  std::vector<Term> exit_statuses, environment;
};

Manual describe_limn();

/// The flag's help, range and default, and whether it is a per-object key.
std::string flag_text(const Param& param);
/// Every way to write the flag: "-o", "--output", "--no-occlusion".
std::vector<std::string> spellings(const Param& param);
bool takes_value(const Param& param);
/// Puts a backslash before each of the `special` characters.
std::string backslashed(std::string_view text, std::string_view special);

inline constexpr std::string_view recipe_keys_note =
    "A recipe's keys are the flags' names, without the leading dashes. Keys marked \"Per object\" may also be set in "
    "each entry of an effect's objects list.";

}  // namespace limn::generate
