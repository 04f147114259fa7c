#include "core/base/param.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace limn {
namespace {

std::string describe(Range range) { return fmt::format("{} to {}", range.min, range.max); }

Param holding(Param::Holds holds, Range range, Param param) {
  param.holds = holds;
  param.valid = param.useful = range;
  if (holds != Param::Holds::numbers) param.range = describe(range);
  return param;
}

template <class Number>
Param number_param(std::string name, Number& value, Range range, std::string help) {
  Param param{std::move(name), std::move(help), Param::Kind::value, "X",
              [&value, range](const std::string& given, const std::string&) { value = parse_number(given, range); }};
  return holding(Param::Holds::number, range, std::move(param));
}

void apply_setting(const Param& param, const Setting& setting) {
  try {
    if (param.kind == Param::Kind::list) {
      for (const std::string& value : setting.values) param.set(value, setting.folder);
    } else if (param.kind == Param::Kind::path && setting.values.size() > 1) {
      throw usage_error("give one file, not a list");
    } else {
      param.set(fmt::format("{}", fmt::join(setting.values, ",")), setting.folder);
    }
  } catch (const Error& error) {
    throw usage_error("{}: {}", setting.origin, error.what());
  }
}

}  // namespace

double parse_number(std::string_view text, Range range) {
  const std::optional<double> value = to_number(text);
  if (!value || !(*value >= range.min && *value <= range.max)) {
    throw usage_error("'{}' is not a number from {}", trim(text), describe(range));
  }
  return *value;
}

std::vector<double> parse_numbers(std::string_view text, Range range) {
  std::vector<double> values;
  for (const std::string_view piece : split(text, ',')) values.push_back(parse_number(piece, range));
  return values;
}

Param flag(std::string name, bool& value, std::string help) {
  return {std::move(name), std::move(help), Param::Kind::flag, "",
          [&value](const std::string& given, const std::string&) {
            const std::string word = lower_case(trim(given));
            if (word != "true" && word != "false") throw usage_error("'{}' is neither true nor false", given);
            value = word == "true";
          }};
}

Param toggle(std::string name, bool& value, std::string help) {
  Param param = flag(std::move(name), value, std::move(help));
  param.kind = Param::Kind::toggle;
  param.default_text = value ? "on" : "off";
  return param;
}

Param number(std::string name, double& value, Range range, std::string help) {
  Param param = number_param(std::move(name), value, range, std::move(help));
  param.default_text = fmt::format("{}", value);
  return param;
}

Param number(std::string name, std::optional<double>& value, Range range, std::string help) {
  return number_param(std::move(name), value, range, std::move(help));
}

Param whole_number(std::string name, int& value, Range range, std::string help) {
  Param param{std::move(name), std::move(help), Param::Kind::value, "N",
              [&value, range](const std::string& given, const std::string&) {
                const double parsed = parse_number(given, range);
                if (parsed != std::floor(parsed)) throw usage_error("'{}' is not a whole number", given);
                value = static_cast<int>(parsed);
              }};
  if (value >= range.min) param.default_text = std::to_string(value);
  return holding(Param::Holds::whole_number, range, std::move(param));
}

Param numbers(std::string name, std::string placeholder, std::vector<double>& value, std::size_t count, Range range,
              std::string help) {
  Param param{std::move(name), std::move(help), Param::Kind::value, std::move(placeholder),
              [&value, count, range](const std::string& given, const std::string&) {
                value = parse_numbers(given, range);
                if (value.size() != count)
                  throw usage_error("'{}' is not {} numbers with commas between them", given, count);
              }};
  param.default_text = fmt::format("{}", fmt::join(value, ","));
  return holding(Param::Holds::numbers, range, std::move(param));
}

Param text(std::string name, std::string placeholder, std::string& value, std::string help) {
  Param param{std::move(name), std::move(help), Param::Kind::value, std::move(placeholder),
              [&value](const std::string& given, const std::string&) {
                if (given.empty()) throw usage_error("the value is empty");
                value = given;
              }};
  param.default_text = value;
  return param;
}

Param texts(std::string name, std::string placeholder, std::vector<std::string>& values, std::string help) {
  return {std::move(name), std::move(help), Param::Kind::list, std::move(placeholder),
          [&values](const std::string& given, const std::string&) { values.push_back(given); }};
}

Param choice_by_index(std::string name, std::vector<std::string> choices, std::function<void(int)> choose,
                      std::string help) {
  Param param{std::move(name), std::move(help), Param::Kind::value, fmt::format("{}", fmt::join(choices, "|")),
              [choices, choose = std::move(choose)](const std::string& given, const std::string&) {
                const auto found = std::find(choices.begin(), choices.end(), lower_case(trim(given)));
                if (found == choices.end())
                  throw usage_error("'{}' is not one of {}", given, list_some(choices, choices.size()));
                choose(static_cast<int>(found - choices.begin()));
              }};
  param.choices = std::move(choices);
  return param;
}

Param declaring(Param param) {
  param.declares = true;
  return param;
}

Param common(Param param) {
  param.common = true;
  return param;
}

Param useful(Range range, Param param) {
  param.useful = range;
  return param;
}

void add_group(Params& params, const std::string& heading, Params more) {
  for (Param& param : more) {
    if (param.group.empty()) param.group = heading;
    params.push_back(std::move(param));
  }
}

const Param* find_param(const Params& params, std::string_view name) {
  const auto found = std::find_if(params.begin(), params.end(), [&](const Param& param) { return param.name == name; });
  return found == params.end() ? nullptr : &*found;
}

void apply_settings(const Params& params, const Settings& settings) {
  for (auto setting = settings.begin(); setting != settings.end(); ++setting) {
    const Param* param = find_param(params, setting->key);
    if (param == nullptr) {
      std::vector<std::string> names;
      for (const Param& known : params) names.push_back(known.name);
      const char* why = setting->key.find('.') != std::string::npos ? ", as nothing that is drawn declares it" : "";
      throw usage_error("{}: unknown key{}{}", setting->origin, why, suggestion(setting->key, names));
    }
    const auto rival = std::find_if(settings.begin(), settings.end(),
                                    [&](const Setting& other) { return other.key == param->excludes; });
    if (rival != settings.end()) throw usage_error("{}: give this or {}, not both", setting->origin, rival->key);
    const auto same_key = [&](const Setting& other) { return other.key == setting->key; };
    // An overridden value is still checked, unless it would add to a list.
    if (param->kind != Param::Kind::list || std::none_of(setting + 1, settings.end(), same_key))
      apply_setting(*param, *setting);
  }
}

std::vector<std::string> doubts_about(const Params& params, const Settings& settings) {
  std::vector<std::string> doubts;
  for (const Setting& setting : settings) {
    const Param* param = find_param(params, setting.key);
    if (param == nullptr || param->doubt == nullptr) continue;
    const std::string doubt = param->doubt(fmt::format("{}", fmt::join(setting.values, ",")));
    if (!doubt.empty()) doubts.push_back(setting.origin + ": " + doubt);
  }
  return doubts;
}

Settings settings_for(const Params& params, const Settings& settings) {
  Settings known;
  std::copy_if(settings.begin(), settings.end(), std::back_inserter(known),
               [&](const Setting& setting) { return find_param(params, setting.key) != nullptr; });
  return known;
}

}  // namespace limn
