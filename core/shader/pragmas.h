#pragma once

#include <set>

#include "core/shader/backend.h"

namespace limn::shader {

/// A line that starts with #, as the words after that.
struct Directive {
  std::vector<std::string> words;  ///< There is at least one.
  int line;
};

std::vector<Directive> directives_of(const Text& text);

/// What the #pragma lines of a program tell Unity.
struct Pragmas {
  /// Keywords of which one is defined. The first is the default, and "" stands for none.
  struct Choice {
    std::vector<std::string> keywords;
    bool always_defined = false;  ///< From dynamic_branch: the others are defined too, as false.
  };

  std::string vertex, fragment;
  std::vector<Choice> choices;

  /// Throws a usage Error for a stage that limn does not run.
  void add(const Text& text);
  std::set<std::string> keywords() const;
  /// The #define lines of the variant with those keywords. Throws a usage Error if two exclude each other.
  std::string defines(const std::set<std::string>& enabled) const;
};

}  // namespace limn::shader
