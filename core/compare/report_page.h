#pragma once

#include <string>

namespace limn::compare {

/// The HTML report's markup, style and script, around its data. The script puts names into the page only as text.
std::string report_page(const std::string& json);

}  // namespace limn::compare
