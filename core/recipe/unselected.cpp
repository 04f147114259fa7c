#include "core/recipe/unselected.h"

namespace limn {

std::vector<std::string> keys_instead_of_selection(const EffectType& type) {
  std::vector<std::string> keys;
  Step plain(type);
  if (!plain.needs_selection()) return keys;
  for (const Param& param : plain.params()) {
    if (param.holds != Param::Holds::number || !param.valid) continue;
    Step trial(type);
    apply_settings(trial.params(), {{param.name, {fmt::format("{}", param.valid->max)}, "", ""}});
    if (!trial.needs_selection()) keys.push_back(param.name);
  }
  return keys;
}

}  // namespace limn
