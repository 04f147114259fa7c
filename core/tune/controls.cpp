#include "core/tune/controls.h"

#include "core/effects/all.h"
#include "core/recipe/unselected.h"

namespace limn::tune {
namespace {

const char* control_for(const Param& param) {
  if (param.kind == Param::Kind::flag || param.kind == Param::Kind::toggle) return "switch";
  if (param.kind == Param::Kind::list) return "list";
  switch (param.holds) {
    case Param::Holds::number: return "number";
    case Param::Holds::whole_number: return "whole";
    case Param::Holds::numbers: return "numbers";
    case Param::Holds::color: return "color";
    default: return param.choices.empty() ? "text" : param.placeholder == "LIST" ? "choices" : "choice";
  }
}

}  // namespace

Json describe_params(const Params& params) {
  Json all = Json::array();
  for (const Param& param : params) {
    Json& one = all.emplace_back(Json{{"name", param.name},
                                      {"help", param.help},
                                      {"control", control_for(param)},
                                      {"placeholder", param.placeholder},
                                      {"initial", param.default_text},
                                      {"group", param.group},
                                      {"choices", param.choices},
                                      {"excludes", param.excludes},
                                      {"common", param.common}});
    if (param.valid) one["valid"] = {param.valid->min, param.valid->max};
    if (param.useful) one["useful"] = {param.useful->min, param.useful->max};
  }
  return all;
}

Json describe_declared(const StepRequest& request) {
  Step plain(*request.type);
  const Params always = plain.params();
  try {
    Step step = Step::declared_by(request);
    Params declared = step.params();
    std::erase_if(declared, [&](const Param& param) { return find_param(always, param.name) != nullptr; });
    return describe_params(declared);
  } catch (const Error&) {
    return Json::array();  // The step's problem says why.
  }
}

Json describe_effects() {
  Json types = Json::array();
  for (const EffectType& type : effect_types()) {
    Step step(type);
    SelectionEntry entry;
    const Params own = step.params();
    const bool needs_selection = step.needs_selection();
    types.push_back({{"type", type.name},
                     {"summary", type.summary},
                     {"needsSelection", needs_selection},
                     {"replaces", type.replaces},
                     {"insteadOfSelection", keys_instead_of_selection(type)},
                     {"params", describe_params(own)},
                     {"objects", describe_params(step.object_params(entry))},
                     {"lines", describe_params(type.entries == "lines" ? step.add_entry() : Params())}});
  }
  return types;
}

}  // namespace limn::tune
