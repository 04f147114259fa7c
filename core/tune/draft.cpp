#include "core/tune/draft.h"

#include <fmt/ranges.h>

#include "core/recipe/keys.h"
#include "core/recipe/recipe.h"
#include "core/tune/toml_edit.h"

namespace limn::tune {
namespace {

/// Calls visit(settings, the start of their keys).
template <class Request>
void for_each_table(Request& request, auto visit) {
  visit(request.settings, std::string());
  for (std::size_t i = 0; i < request.objects.size(); ++i) visit(request.objects[i], fmt::format("objects.{}.", i + 1));
  for (std::size_t i = 0; i < request.entries.size(); ++i)
    visit(request.entries[i], fmt::format("{}.{}.", request.type->entries, i + 1));
}

std::string spelled(const Settings& settings) {
  std::string text;
  for (const Setting& setting : settings) {
    text += setting.key;
    for (const std::string& value : setting.values) text += fmt::format(" {}:{}", value.size(), value);
    text += '\n';
  }
  return text;
}

bool is_valid_with_a_selection(StepRequest request) {
  request.settings.push_back({"select", {"*"}, "select", ""});
  try {
    return !Look({request}).steps().empty();
  } catch (const Error&) {
    return false;
  }
}

std::map<std::string, std::string> values_at_frame(const StepRequest& request, int frame, const ColorSpace& space) {
  std::map<std::string, std::string> values;
  for_each_table(request, [&](const Settings& settings, const std::string&) {
    for (const Setting& setting : settings) {
      if (!setting.keys.empty()) values[setting.origin];
    }
  });
  const StepRequest now = at_frame(request, frame, space);
  for_each_table(now, [&](const Settings& settings, const std::string&) {
    for (const Setting& setting : settings) {
      if (values.contains(setting.origin)) values[setting.origin] = fmt::format("{}", fmt::join(setting.values, ","));
    }
  });
  return values;
}

/// A finished recipe must have an effect, so one stands in while the rest is read.
Recipe parse_draft(std::string text, const std::filesystem::path& path) {
  const Json tree = toml_tree(text);
  if (tree.contains("effect") && !tree.at("effect").empty()) return parse_recipe(text, path);
  Recipe recipe =
      parse_recipe(edit_toml(std::move(text), {TomlEdit::Kind::append, {"effect"}, {{"type", "blur"}}}), path);
  recipe.steps.clear();
  return recipe;
}

}  // namespace

DraftStep checked(StepRequest request) {
  request.origin.clear();
  for_each_table(request, [](Settings& settings, const std::string& start) {
    for (Setting& setting : settings) setting.origin = start + setting.key;
  });
  DraftStep step{request};
  try {
    step.look = Look({request});
  } catch (const Error& error) {
    const auto selects = [](const Setting& setting) { return setting.key == "select"; };
    step.problem = error.what();
    step.awaits_selection =
        std::none_of(request.settings.begin(), request.settings.end(), selects) && is_valid_with_a_selection(request);
  }
  return step;
}

Draft::Draft(const std::string& text, const std::filesystem::path& path, const Settings& flags) {
  const Recipe recipe = parse_draft(text, path);
  apply_settings(job.pass_params(), recipe.passes);
  apply_settings(job.output_params(), recipe.output);
  for (const Setting& flag : flags) {
    if (flag.key == "view-layer") job.passes.view_layers.clear();
  }
  apply_settings(job.params(), settings_for(job.params(), flags));
  job.passes.check();
  options = spelled(recipe.passes) + spelled(recipe.output);
  for (const StepRequest& request : recipe.steps) steps.push_back(checked(request));
}

bool Draft::is_keyed() const {
  return std::any_of(steps.begin(), steps.end(),
                     [](const DraftStep& step) { return step.look && step.look->is_keyed(); });
}

std::vector<Source> Draft::sources() const {
  std::vector<Source> all = job.passes.sources();
  for (const DraftStep& step : steps) {
    if (!step.look) continue;
    const std::vector<Source> named = step.look->steps().front().needs().sources();
    all.insert(all.end(), named.begin(), named.end());
  }
  return all;
}

std::string fingerprint(const StepRequest& request) {
  std::string text = request.type->name;
  for_each_table(request, [&](const Settings& settings, const std::string& start) {
    text += "[" + start + "]" + spelled(settings);
  });
  return text;
}

std::map<std::string, std::string> keyed_values(const StepRequest& request, int frame, const ColorSpace& space) {
  try {
    check_keys(request);
    return values_at_frame(request, frame, space);
  } catch (const Error&) {
    return {};  // The step's problem says why.
  }
}

}  // namespace limn::tune
