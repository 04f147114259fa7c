#include "core/tune/rivals.h"

#include "core/tune/draft.h"

namespace limn::tune {
namespace {

bool is_sound(const DraftStep& step) { return step.look || step.awaits_selection; }

/// The key is effect.N.KEY, or effect.N.LIST.N.KEY.
Settings& table_of(StepRequest& request, const TomlPath& key) {
  if (key.size() == 3) return request.settings;
  return (std::get<std::string>(key[2]) == "objects" ? request.objects : request.entries)
      .at(std::get<std::size_t>(key[3]));
}

/// Tries each set of `count` more of the candidates, and leaves the first that works in `gone`.
bool find_rivals(const StepRequest& request, const TomlPath& key, std::span<const std::string> candidates, int count,
                 std::vector<std::string>& gone) {
  if (count == 0) {
    StepRequest trial = request;
    std::erase_if(table_of(trial, key), [&](const Setting& one) { return std::ranges::count(gone, one.key) > 0; });
    return is_sound(checked(trial));
  }
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    gone.push_back(candidates[i]);
    if (find_rivals(request, key, candidates.subspan(i + 1), count - 1, gone)) return true;
    gone.pop_back();
  }
  return false;
}

}  // namespace

std::vector<std::string> rivals_of(const TomlPath& key, const std::string& before, const std::string& after,
                                   const std::filesystem::path& recipe) {
  constexpr int most_rivals = 3;
  if ((key.size() != 3 && key.size() != 5) || key[0] != TomlPath::value_type("effect")) return {};
  try {
    const auto step_in = [&](const std::string& text) {
      return Draft(text, recipe, {}).steps.at(std::get<std::size_t>(key[1]));
    };
    DraftStep step = step_in(after);
    if (is_sound(step) || !is_sound(step_in(before))) return {};
    std::vector<std::string> candidates, gone;
    for (const Setting& setting : table_of(step.request, key)) {
      const bool is_plain = setting.key.find('.') == std::string::npos;
      if (is_plain && setting.key != "select" && setting.key != std::get<std::string>(key.back()))
        candidates.push_back(setting.key);
    }
    if (std::vector<std::string> all = candidates; !find_rivals(step.request, key, {}, 0, all))
      return {};  // The value itself is wrong.
    for (int count = 1; count <= most_rivals; ++count) {
      if (find_rivals(step.request, key, candidates, count, gone)) break;
    }
    return gone;
  } catch (const Error&) {
    return {};  // The fault is outside the effect, and the page shows it.
  }
}

}  // namespace limn::tune
