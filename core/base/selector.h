#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/param.h"

namespace limn {

/// One value of --select or --exclude.
struct Selector {
  enum class Kind { indices, color, name };

  std::string text;
  Kind kind = Kind::name;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges{};  ///< First and last.
  std::uint32_t color = 0;                                        ///< 0xRRGGBB.
  std::string name{};
};

/// "3,5-7", "#ff0000", or else a name; "name:" in front forces a name. Throws a usage Error.
Selector parse_selector(const std::string& text);

/// The text that parse_selector reads as that name.
std::string name_selector(const std::string& name);

Param selectors(std::string name, std::vector<Selector>& values, std::string help);

}  // namespace limn
