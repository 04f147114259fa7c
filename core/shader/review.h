#pragma once

#include "core/shader/script.h"

namespace limn::shader {

/// What can be told of a script before any frame is read.
struct Review {
  Needs needs;
  std::vector<std::string> doubts{};
  bool binds_selection = false;
};

/// Adds to `needs`. Throws a usage Error if the calls cannot be run.
Review review(const std::vector<Call>& calls, Needs needs = {});

}  // namespace limn::shader
