#include "tools/generate/manual.h"

#include <algorithm>

#include "cli/help.h"
#include "core/scene/selection.h"

namespace limn::generate {
namespace {

bool has_same(const Params& params, const Param& param) {
  const Param* other = find_param(params, param.name);
  return other != nullptr && other->group == param.group && cli::flag_synopsis(*other) == cli::flag_synopsis(param) &&
         flag_text(*other) == flag_text(param);
}

CommandPage describe(cli::Command& command) {
  cli::CommonOptions common;
  Params params = cli::all_params(command, common);
  SelectionEntry object;
  const Params object_keys = object.params();
  for (Param& param : params) {
    param.set = nullptr;
    param.per_object = param.per_object || find_param(object_keys, param.name) != nullptr;
  }
  return {command.describe(), cli::usage_line(command.describe(), params), params, {}, {}};
}

Params shared_params(const std::vector<CommandPage>& commands) {
  Params shared;
  for (const CommandPage& command : commands) {
    for (const Param& param : command.params) {
      const auto takers = std::count_if(commands.begin(), commands.end(),
                                        [&](const CommandPage& other) { return has_same(other.params, param); });
      if (2 * takers > std::ssize(commands) && !has_same(shared, param)) shared.push_back(param);
    }
  }
  return shared;
}

std::vector<Borrowed> borrowed_by(const CommandPage& command, const Groups& shared) {
  std::vector<Borrowed> borrowed;
  for (const auto& [heading, members] : shared) {
    std::vector<std::string> taken;
    for (const Param& param : members) {
      if (has_same(command.params, param)) taken.push_back("--" + param.name);
    }
    if (taken.empty()) continue;
    if (taken.size() == members.size()) taken.clear();
    borrowed.push_back({heading, taken});
  }
  return borrowed;
}

}  // namespace

Manual describe_limn() {
  Manual manual;
  for (const auto& command : cli::all_commands()) manual.commands.push_back(describe(*command));
  const Params shared = shared_params(manual.commands);
  manual.shared = cli::by_group(shared);
  for (auto& [heading, members] : manual.shared) {
    if (members.front().group.empty()) heading = "General";  // The help's heading for these also names a command's own.
  }
  for (CommandPage& command : manual.commands) {
    Params own = command.params;
    std::erase_if(own, [&](const Param& param) { return has_same(shared, param); });
    command.own = cli::by_group(own);
    command.borrowed = borrowed_by(command, manual.shared);
  }
  manual.exit_statuses = {{std::to_string(cli::done), "Done."},
                          {std::to_string(cli::different), "compare found a difference."},
                          {std::to_string(cli::wrong_usage), "Wrong usage or recipe. No frame was written."},
                          {std::to_string(cli::file_failed), "A file or frame failed."}};
  manual.environment = {{"LIMN_SIMD",
                         "The highest instruction set to use: scalar, sse4, avx2 or avx512; on ARM64, scalar or neon. "
                         "All give the same bytes."},
                        {"OCIO", "An OpenColorIO config. It is read only when a flag asks for OpenColorIO."}};
  return manual;
}

std::string flag_text(const Param& param) {
  return cli::flag_details(param) + (param.per_object ? " Per object." : "");
}

std::vector<std::string> spellings(const Param& param) {
  std::vector<std::string> names{"--" + param.name};
  if (!param.short_name.empty()) names.push_back("-" + param.short_name);
  if (param.kind == Param::Kind::toggle) names.push_back("--no-" + param.name);
  return names;
}

bool takes_value(const Param& param) { return param.kind != Param::Kind::flag && param.kind != Param::Kind::toggle; }

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace limn::generate
