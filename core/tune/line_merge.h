#pragma once

#include <functional>
#include <string>

namespace limn::tune {

/// Takes from each side the lines that it changed. Where both changed the same lines, or added lines at one place,
/// settle(base, mine, theirs) gives the text for that stretch. Each text is empty or ends with a line break.
std::string merge_lines(
    std::string_view base, std::string_view mine, std::string_view theirs,
    const std::function<std::string(const std::string&, const std::string&, const std::string&)>& settle);

}  // namespace limn::tune
