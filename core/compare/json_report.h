#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/compare/result.h"

namespace limn::compare {

/// Figures that are not finite are the strings "inf", "-inf" and "nan"; those that were not measured are null.
nlohmann::ordered_json as_json(const Result& result);

/// ASCII on one line, with U+FFFD for bytes that are not UTF-8.
std::string json_text(const nlohmann::ordered_json& value);

/// With its line break.
std::string json_line(const Result& result);

}  // namespace limn::compare
