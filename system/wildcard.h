#pragma once

#include <string>

namespace limn::system {

/// A shell pattern over UTF-8, in which * also crosses slashes.
bool matches_wildcard(const std::string& pattern, const std::string& name);

}  // namespace limn::system
