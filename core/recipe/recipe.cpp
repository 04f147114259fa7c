#include "core/recipe/recipe.h"

#include <toml++/toml.h>
#include <set>

#include "core/base/text.h"
#include "core/effects/all.h"
#include "core/io/input_file.h"
#include "core/recipe/keys.h"

namespace limn {
namespace {

constexpr int current_version = 1;

/// A value as it would be typed after its flag; an array gives one text an item.
void flatten(const toml::node& node, const std::string& origin, std::vector<std::string>& texts) {
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) flatten(item, origin, texts);
  } else if (node.is_string()) {
    texts.push_back(node.ref<std::string>());
  } else if (node.is_integer()) {
    texts.push_back(std::to_string(node.ref<std::int64_t>()));
  } else if (node.is_floating_point()) {
    texts.push_back(fmt::format("{}", node.ref<double>()));
  } else if (node.is_boolean()) {
    texts.emplace_back(node.ref<bool>() ? "true" : "false");
  } else {
    throw usage_error("{}: the value must be a number, text, true or false, or a list of those", origin);
  }
}

void read_value(const toml::node& node, const std::string& origin, std::vector<std::string>& texts) {
  flatten(node, origin, texts);
  if (texts.empty()) throw usage_error("{}: the list is empty", origin);
}

/// A value, or a table of them by frame.
Setting setting_of(std::string_view key, const toml::node& node, const std::string& origin, const std::string& folder) {
  Setting setting{std::string(key), {}, origin, folder};
  const toml::table* keys = node.as_table();
  if (keys == nullptr) {
    read_value(node, origin, setting.values);
    return setting;
  }
  for (const auto& [frame, value] : *keys) {
    if (value.is_table())  // TOML reads 1.5 = 0 as 1 = { 5 = 0 }.
      throw usage_error("{}: a key is a whole frame number and a value, as in {{ 1001 = 0, 1024 = 2 }}", origin);
    std::vector<std::string>& texts = frame == "ease" ? setting.values : setting.keys[parse_key_frame(frame, origin)];
    if (!texts.empty()) throw usage_error("{}: frame {} has two keys", origin, frame.str());
    read_value(value, fmt::format("{} at frame {}", origin, frame.str()), texts);
  }
  if (setting.keys.empty())
    throw usage_error("{}: the table has no keys; they look like {{ 1001 = 0, 1024 = 2 }}", origin);
  return setting;
}

/// Calls visit(key, value) for each key of the table. Those in one of the `groups` come as "group.key".
void for_each_value(const toml::table& table, const std::set<std::string>& groups, const auto& visit) {
  for (const auto& [key, node] : table) {
    const std::string name(key.str());
    if (!groups.contains(name) || !node.is_table()) {
      visit(name, node);
      continue;
    }
    for (const auto& [member, value] : *node.as_table()) visit(name + "." + std::string(member.str()), value);
  }
}

/// Null unless the text is one TOML value.
std::optional<toml::table> parse_value(const std::string& text) {
  try {
    return toml::parse("value = " + text);
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

class RecipeReader {
 public:
  explicit RecipeReader(std::filesystem::path path) : path_(std::move(path)) {}

  Recipe read(std::string_view text) const {
    const toml::table root = parse(text);
    Recipe recipe;
    if (const toml::node* version = root.get("version");
        version != nullptr && version->value<int>() != current_version &&
        version->value<std::string>() != std::to_string(current_version)) {
      throw usage_error("{}version: this limn reads only version = {}; a later recipe needs a later limn", at(*version),
                        current_version);
    }
    for (const auto& [key, node] : root) {
      if (key == "passes" || key == "output") {
        (key == "passes" ? recipe.passes : recipe.output) = unkeyed(settings(table(node, key), {}, {}));
      } else if (key == "effect") {
        for (const toml::table* effect : tables(node, "write each effect under [[effect]], with two brackets"))
          recipe.steps.push_back(step(*effect));
      } else if (key != "version") {
        throw usage_error("{}{}: unknown key{}", at(node), key.str(),
                          suggestion(key, {"version", "passes", "output", "effect"}));
      }
    }
    if (recipe.steps.empty()) throw usage_error("{}: it has no [[effect]]", path_.string());
    return recipe;
  }

 private:
  std::string at(const toml::node& node) const {
    return fmt::format("{}:{}: ", path_.string(), node.source().begin.line);
  }

  static Settings unkeyed(Settings settings) {
    for (const Setting& setting : settings) {
      if (!setting.keys.empty())
        throw usage_error("{}: only an effect's values can change with the frame", setting.origin);
    }
    return settings;
  }

  toml::table parse(std::string_view text) const {
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& error) {
      const std::string_view problem = error.description();
      const char* advice = problem.find("utf-8") != std::string_view::npos ? "; save the recipe as UTF-8"
                           : problem.find("escape") != std::string_view::npos
                               ? "; write a path with / or in 'single quotes'"
                               : "";
      throw usage_error("{}:{}: {}{}", path_.string(), error.source().begin.line, problem, advice);
    }
  }

  const toml::table& table(const toml::node& node, std::string_view key) const {
    if (!node.is_table()) throw usage_error("{}{}: this must be a table, [{}]", at(node), key, key);
    return *node.as_table();
  }

  std::vector<const toml::table*> tables(const toml::node& node, std::string_view advice) const {
    std::vector<const toml::table*> found;
    if (!node.is_array()) throw usage_error("{}{}", at(node), advice);
    for (const toml::node& item : *node.as_array()) {
      if (!item.is_table()) throw usage_error("{}{}", at(item), advice);
      found.push_back(item.as_table());
    }
    return found;
  }

  /// In the order of the file.
  Settings settings(const toml::table& from, const std::set<std::string>& groups,
                    const std::set<std::string_view>& skipped) const {
    std::multimap<toml::source_position, Setting> found;
    for_each_value(from, groups, [&](const std::string& key, const toml::node& node) {
      if (skipped.contains(key)) return;
      found.emplace(node.source().begin,
                    setting_of(key, node, at(node) + key, path_.has_parent_path() ? path_.parent_path() : "."));
    });
    Settings ordered;
    for (const auto& [position, setting] : found) ordered.push_back(setting);
    return ordered;
  }

  StepRequest step(const toml::table& effect) const {
    std::optional<std::string> type = effect["type"].value<std::string>();
    if (type) type = lower_case(trim(*type));
    StepRequest request{nullptr, effect["name"].value_or(type.value_or("")), at(effect)};
    std::vector<std::string> types;
    for (const EffectType& known : effect_types()) {
      if (types.emplace_back(known.name) == type) request.type = &known;
    }
    if (!type)
      throw usage_error("{}the effect needs a type, in quotes: one of {}", at(effect), list_some(types, types.size()));
    if (request.type == nullptr)
      throw usage_error("{}type: there is no effect '{}'{}", at(*effect.get("type")), *type, suggestion(*type, types));
    if (const toml::node* name = effect.get("name"); name != nullptr && !name->is_string())
      throw usage_error("{}name: it must be text, in quotes", at(*name));
    const std::string& entries = request.type->entries;
    for (const EffectType& other : effect_types()) {
      if (!other.entries.empty() && other.entries != entries && effect.contains(other.entries))
        throw usage_error("{}{}: {} has none; only {} does", at(effect), other.entries, *type, other.name);
    }
    request.settings =
        settings(effect, request.type->tables, {"type", "name", "objects", entries.empty() ? "type" : entries.c_str()});
    if (const toml::node* objects = effect.get("objects")) {
      for (const toml::table* object :
           tables(*objects, "objects: write a list such as [{ select = \"Lamp\", color = \"#ffb050\" }]")) {
        request.objects.push_back(settings(*object, request.type->tables, {}));
      }
    }
    if (const toml::node* list = entries.empty() ? nullptr : effect.get(entries)) {
      for (const toml::table* entry : tables(*list, entries + ": write a list of tables, as in [{ KEY = VALUE }, ...]"))
        request.entries.push_back(settings(*entry, request.type->tables, {}));
    }
    return request;
  }

  std::filesystem::path path_;
};

}  // namespace

Recipe parse_recipe(std::string_view text, const std::filesystem::path& path) { return RecipeReader(path).read(text); }

Recipe read_recipe(const std::filesystem::path& path) {
  std::string text;
  try {
    text = io::read_file(path, limits::recipe_bytes);
  } catch (const Error& error) {
    throw usage_error("{}", error.what());
  }
  return parse_recipe(text, path);
}

Setting assigned_setting(const std::string& key, const std::string& value, const std::string& origin) {
  // What only looks like TOML is taken as it is: a wildcard such as [AB]*, or a name in braces.
  const bool looks_like_toml = value.find_first_of("[{\"") == 0 && value != "[]" && value != "{}";
  const std::optional<toml::table> parsed = looks_like_toml ? parse_value(value) : std::nullopt;
  return parsed ? setting_of(key, *parsed->get("value"), origin, "") : Setting{key, {value}, origin, {}};
}

std::vector<Settings> assigned_entries(const EffectType& type, const std::string& value, const std::string& origin) {
  const std::optional<toml::table> parsed = parse_value(value);
  const toml::array* list = parsed ? parsed->get_as<toml::array>("value") : nullptr;
  if (list == nullptr || !(list->empty() || list->is_array_of_tables()))
    throw usage_error("{}: write a list of tables, such as [{{ select = \"Lamp\", color = \"#ffb050\" }}]", origin);
  std::vector<Settings> entries;
  for (const toml::node& entry : *list) {
    Settings& settings = entries.emplace_back();
    for_each_value(*entry.as_table(), type.tables, [&](const std::string& key, const toml::node& node) {
      settings.push_back(setting_of(key, node, fmt::format("{}.{}.{}", origin, entries.size(), key), ""));
    });
  }
  return entries;
}

}  // namespace limn
