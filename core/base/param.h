#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"

/// An option is declared once, as a Param bound to the variable that it sets. Flags, recipe keys, range checks,
/// help, the manual and shell completions all come from that.
namespace limn {

/// What the user wrote for one option, on the command line or in a recipe.
struct Setting {
  std::string key;
  std::vector<std::string> values;
  std::string origin;  ///< For messages: "--width", or "look.toml:4: width".
  std::string folder;  ///< The recipe's, which its paths start from. Empty on the command line.
  std::map<int, std::vector<std::string>> keys{};  ///< If not empty, the values at those frames, in place of `values`.
};
using Settings = std::vector<Setting>;

struct Range {
  double min, max;
};

struct Param {
  enum class Kind {
    flag,    ///< Takes no value on the command line.
    toggle,  ///< A flag that also has a --no- form.
    value,
    list,  ///< May be repeated.
    path,
  };
  /// What a Kind::value or Kind::path holds, for keys and for controls.
  enum class Holds { other, number, whole_number, numbers, color, source };
  /// Throws a usage Error that says what is wrong with the text.
  using Setter = std::function<void(const std::string& text, const std::string& folder)>;

  std::string name, help;
  Kind kind = Kind::value;
  std::string placeholder;
  Setter set;
  std::string default_text{}, range{}, group{}, short_name{};
  std::vector<std::string> choices{};
  std::string excludes{};   ///< Another param that may not be given beside this one.
  bool per_object = false;  ///< May differ between the entries of a recipe's `objects`.
  bool declares = false;    ///< It decides which other params there are, as a shader's file does, and so is set first.
  bool common = false;      ///< One of the few that most people need, and so shown first.
  Holds holds = Holds::other;
  std::optional<Range> valid{}, useful{};  ///< Of numbers: what is accepted, and what a slider should span.
  /// For a valid text that was probably meant otherwise, a warning; else "". May be null.
  std::string (*doubt)(const std::string& text) = nullptr;
};
using Params = std::vector<Param>;

/// Throws a usage Error unless the text is a number in range.
double parse_number(std::string_view text, Range range);
/// Numbers with commas between them.
std::vector<double> parse_numbers(std::string_view text, Range range);

Param flag(std::string name, bool& value, std::string help);
Param toggle(std::string name, bool& value, std::string help);
Param number(std::string name, double& value, Range range, std::string help);
Param number(std::string name, std::optional<double>& value, Range range, std::string help);
Param whole_number(std::string name, int& value, Range range, std::string help);
/// Exactly `count` numbers. `value` stays empty until they are given, unless it starts with defaults.
Param numbers(std::string name, std::string placeholder, std::vector<double>& value, std::size_t count, Range range,
              std::string help);
Param text(std::string name, std::string placeholder, std::string& value, std::string help);
Param texts(std::string name, std::string placeholder, std::vector<std::string>& values, std::string help);
/// `choose` receives the index of the choice.
Param choice_by_index(std::string name, std::vector<std::string> choices, std::function<void(int)> choose,
                      std::string help);

/// `choices` are in the order of the enumeration.
template <class Enum>
Param choice(std::string name, std::optional<Enum>& value, std::vector<std::string> choices, std::string help) {
  const auto choose = [&value](int index) { value = static_cast<Enum>(index); };
  return choice_by_index(std::move(name), std::move(choices), choose, std::move(help));
}

Param declaring(Param param);
Param common(Param param);
Param useful(Range range, Param param);
/// Appends `more` under a heading for the help.
void add_group(Params& params, const std::string& heading, Params more);
const Param* find_param(const Params& params, std::string_view name);

/// Sets each option from the last setting that names it. An unknown key or a bad value is a usage Error.
void apply_settings(const Params& params, const Settings& settings);
/// Warnings about settings that have been applied.
std::vector<std::string> doubts_about(const Params& params, const Settings& settings);
/// The settings that `params` knows.
Settings settings_for(const Params& params, const Settings& settings);

}  // namespace limn
