#pragma once

#include "core/base/json.h"
#include "core/compare/result.h"

namespace limn::compare {

/// What a report needs to tell its reader how to accept a failure.
struct Acceptance {
  std::vector<std::string> arguments{};  ///< Those of `limn compare` that choose and judge the pairs.
  std::string command{};                 ///< If not empty, the one shell line to show instead of limn's own.
  bool is_under_way = false;             ///< This run has --update.

  /// Each is null, or has a `text` and perhaps a `command` for a shell.
  Json of_pair(const Result& result) const;
  Json of_run() const;
  /// The shell line that makes a report of this pair alone.
  std::string report_command(const Pair& pair) const;
};

}  // namespace limn::compare
