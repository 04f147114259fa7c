#pragma once

#include <string>

namespace limn::cli {

/// cli/pages/report.html, with the data and each file that it names between double braces put in their places.
std::string report_page(const std::string& json);

}  // namespace limn::cli
