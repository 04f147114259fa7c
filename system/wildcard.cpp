#include "system/wildcard.h"

#include <fnmatch.h>

#include <clocale>

namespace limn::system {

bool matches_wildcard(const std::string& pattern, const std::string& name) {
  static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const auto previous = uselocale(utf8);
  const bool matches = fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  uselocale(previous);
  return matches;
}

}  // namespace limn::system
