#include "core/recipe/assignment.h"

#include "core/base/text.h"
#include "core/recipe/keys.h"

namespace limn {
namespace {

/// Null if there is none.
StepRequest* find_step(Recipe& recipe, const std::string& name, const std::string& origin) {
  const auto is_named = [&](const StepRequest& step) { return step.name == name; };
  const auto count = std::count_if(recipe.steps.begin(), recipe.steps.end(), is_named);
  if (count > 1)
    throw usage_error("{}: {} effects are named '{}'; give each a name of its own in the recipe", origin, count, name);
  return count == 1 ? &*std::find_if(recipe.steps.begin(), recipe.steps.end(), is_named) : nullptr;
}

/// By its place from 1, or by a name that it alone selects or takes its lines from.
Settings& find_entry(std::vector<Settings>& entries, const std::string& which, const std::string& origin) {
  if (const std::optional<long long> place = to_integer(which)) {
    if (*place < 1 || *place > std::ssize(entries))
      throw usage_error("{}: there is no entry {}; the list has {}, counted from 1", origin, *place, entries.size());
    return entries[*place - 1];
  }
  const auto answers = [&](const Settings& entry) {
    return std::any_of(entry.begin(), entry.end(), [&](const Setting& setting) {
      return (setting.key == "select" || setting.key == "sources") &&
             std::count(setting.values.begin(), setting.values.end(), which) > 0;
    });
  };
  if (const auto count = std::count_if(entries.begin(), entries.end(), answers); count != 1)
    throw usage_error("{}: {} entries name '{}'; give the entry's place in the list, from 1", origin, count, which);
  return *std::find_if(entries.begin(), entries.end(), answers);
}

/// An effect's overrides, or one of its entries.
Settings& find_settings(Recipe& recipe, const std::string& name, const std::string& origin) {
  if (StepRequest* step = find_step(recipe, name, origin)) return step->overrides;
  for (StepRequest& step : recipe.steps) {
    for (const std::string& list : {std::string("objects"), step.type->entries}) {
      const std::string start = step.name + "." + list + ".";
      if (name.starts_with(start) && find_step(recipe, step.name, origin) != nullptr)
        return find_entry(list == "objects" ? step.objects : step.entries, name.substr(start.size()), origin);
    }
  }
  std::vector<std::string> names;
  for (const StepRequest& step : recipe.steps) names.push_back(step.name);
  throw usage_error("{}: the recipe has no effect named '{}'; it has {}", origin, name, list_some(names));
}

/// Where KEY starts in NAME.KEY, or 0 if there is no NAME. A key in one of an effect's tables has a dot of its own.
std::size_t start_of_key(const Recipe& recipe, const std::string& path) {
  for (const StepRequest& step : recipe.steps) {
    for (const std::string& table : step.type->tables) {
      const std::size_t start = ("." + path).find("." + table + ".");
      if (start != std::string::npos) return start;
    }
  }
  return path.rfind('.') + 1;
}

}  // namespace

void set_in_recipe(Recipe& recipe, const std::string& assignment) {
  const std::size_t equals = assignment.find('='), dot = start_of_key(recipe, assignment.substr(0, equals)) - 1;
  if (equals == std::string::npos || dot == std::string::npos)
    throw usage_error("--set: '{}' is not NAME.KEY=VALUE", assignment);
  const std::string name = assignment.substr(0, dot), key = assignment.substr(dot + 1, equals - dot - 1);
  const std::string value = assignment.substr(equals + 1), origin = "--set " + assignment.substr(0, equals);

  StepRequest* step = find_step(recipe, name, origin);
  if (step != nullptr && !key.empty() && (key == "objects" || key == step->type->entries)) {
    (key == "objects" ? step->objects : step->entries) = assigned_entries(*step->type, value, origin);
    return;
  }
  const Setting setting = assigned_setting(key, value, origin);
  if (step != nullptr || (name != "passes" && name != "output"))
    return find_settings(recipe, name, origin).push_back(setting);
  if (!setting.keys.empty()) throw usage_error("{}: only an effect's values can change with the frame", origin);
  (name == "passes" ? recipe.passes : recipe.output).push_back(setting);
}

void key_in_recipe(Recipe& recipe, const std::string& assignment) {
  const std::size_t colon = assignment.find(':'), equals = assignment.find('=');
  const bool is_formed = equals != std::string::npos && colon < equals, alone = recipe.steps.size() == 1;
  const std::string path = is_formed ? assignment.substr(colon + 1, equals - colon - 1) : "", origin = "--key " + path;
  const std::size_t key_start = start_of_key(recipe, path);
  if (!is_formed || (key_start == 0 && !alone))
    throw usage_error("--key: '{}' is not FRAME:{}KEY=VALUE", assignment, alone ? "" : "NAME.");
  const std::string name = key_start > 0 ? path.substr(0, key_start - 1) : recipe.steps.front().name;
  const int frame = parse_key_frame(assignment.substr(0, colon), origin);
  const Setting given = assigned_setting(path.substr(key_start), assignment.substr(equals + 1), origin);
  if (!given.keys.empty()) throw usage_error("{}: give one value for frame {}", origin, frame);

  Settings& settings = find_settings(recipe, name, origin);
  const auto is_its = [&](const Setting& known) {
    return known.key == given.key && known.origin.starts_with("--key ");
  };
  auto keyed = std::find_if(settings.begin(), settings.end(), is_its);
  if (keyed == settings.end()) keyed = settings.insert(keyed, {given.key, {}, origin, {}});
  if (!keyed->keys.emplace(frame, given.values).second) throw usage_error("{}: frame {} has two keys", origin, frame);
}

}  // namespace limn
