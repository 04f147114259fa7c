#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

/// A three-way merge of TOML texts. What they mean is merged first, key by key, with the entries of lists followed
/// through moves. Each of the three texts is then edited to mean that, so that they differ only in comments and layout,
/// and those are merged line by line.
namespace limn::tune {

/// Something that both sides changed, each in its own way.
struct Conflict {
  std::string about;         ///< Such as "rim: strength".
  std::string mine, theirs;  ///< As TOML; empty if that side took it out.

  /// A choice holds only for the very values that were shown.
  std::string id() const { return about + '\n' + mine + '\n' + theirs; }
};

/// By Conflict::id, whether to take theirs.
using Choices = std::map<std::string, bool>;

struct Merged {
  std::string text;                   ///< Of no use if there are conflicts.
  std::vector<Conflict> conflicts{};  ///< Those without a choice.
};

/// Every comment that a side has added is in the result. Texts that are not TOML are merged by lines alone.
Merged merge_toml(const std::string& base, const std::string& mine, const std::string& theirs,
                  const Choices& choices = {});

}  // namespace limn::tune
