#include "cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/base/text.h"

namespace limn::cli {
namespace {

CLI::Option* add_option(CLI::App& app, const Param& param) {
  const std::string names = (param.short_name.empty() ? "--" : "-" + param.short_name + ",--") + param.name;
  if (param.kind == Param::Kind::flag) return app.add_flag(names);
  if (param.kind == Param::Kind::toggle) return app.add_flag(names + ",!--no-" + param.name);
  return app.add_option(names)->type_size(1)->expected(1)->allow_extra_args(false)->multi_option_policy(
      CLI::MultiOptionPolicy::TakeAll);
}

[[noreturn]] void reject(const Description& command, const Params& params, const std::vector<std::string>& extras) {
  for (const std::string& extra : extras) {
    if (!extra.starts_with('-') || extra == "-" || to_number(extra)) continue;
    std::vector<std::string> flags;
    for (const Param& param : params) flags.push_back("--" + param.name);
    const std::string flag = extra.substr(0, extra.find('='));
    throw usage_error("{} has no {}{} (see limn {} --help)", command.name, flag, suggestion(flag, flags, ""),
                      command.name);
  }
  throw usage_error("'{}' is one argument too many; write a sequence as a quoted pattern such as 'shot.####.exr'",
                    extras.front());
}

}  // namespace

Invocation parse_arguments(const Description& command, const Params& params, std::span<const std::string> words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  Invocation invocation;
  invocation.arguments.resize(command.arguments.size());
  for (std::size_t i = 0; i < command.arguments.size(); ++i)
    app.add_option(command.arguments[i].name, invocation.arguments[i]);
  std::vector<const CLI::Option*> options;
  for (const Param& param : params) options.push_back(add_option(app, param));
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string message = error.what();
    throw usage_error("{} needs a value; if it starts with #, put it in quotes", message.substr(0, message.find(':')));
  } catch (const CLI::ParseError& error) {
    throw usage_error("{} (see limn {} --help)", error.what(), command.name);
  }
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (!extras.empty()) reject(command, params, extras);
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    if (invocation.arguments[i].empty())
      throw usage_error("{} is missing; for example: {}", command.arguments[i].name, command.example);
  }
  for (std::size_t i = 0; i < params.size(); ++i) {
    std::vector<std::string> values = options[i]->results();
    if (values.empty()) continue;
    if (params[i].kind != Param::Kind::list) values = {values.back()};
    invocation.settings.push_back({params[i].name, values, "--" + params[i].name, {}});
  }
  return invocation;
}

}  // namespace limn::cli
