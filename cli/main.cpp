#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/help.h"
#include "core/base/text.h"
#include "core/base/threads.h"
#include "kernels/image/simd.h"
#include "system/signals.h"

namespace limn::cli {
namespace {

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

Command& find_command(const Commands& commands, const std::string& name) {
  std::vector<std::string> names;
  for (const auto& command : commands) {
    if (names.emplace_back(command->describe().name) == name) return *command;
  }
  throw usage_error("there is no command '{}'{} (see limn --help)", name, suggestion(name, names));
}

void apply_simd_cap() {
  const char* level = std::getenv("LIMN_SIMD");
  if (level != nullptr && *level != '\0' && !kernels::cap_simd(lower_case(level))) {
    throw usage_error("LIMN_SIMD: '{}' is not one of {}", level, fmt::join(kernels::simd_levels(), ", "));
  }
}

ExitStatus print(const std::string& text) {
  print_result(text);
  return done;
}

ExitStatus run(std::vector<std::string> words) {
  if (words.empty()) throw usage_error("a command is missing; limn --help lists them");
  if (words[0] == "--version") return print("limn " LIMN_VERSION "\n");
  if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};
  const Commands commands = all_commands();
  if (words[0] == "help" || asks_for_help(words[0])) return print(main_help(commands));

  Command& command = find_command(commands, words[0]);
  CommonOptions common;
  const Params params = all_params(command, common);
  if (std::any_of(words.begin(), words.end(), asks_for_help)) return print(command_help(command.describe(), params));
  const Invocation invocation = parse_arguments(command.describe(), params, std::span(words).subspan(1));
  apply_settings(params, invocation.settings);
  set_quiet(common.quiet);
  apply_simd_cap();
  system::handle_signals();
  ExitStatus status = done;
  run_with_threads(common.threads, [&] { status = command.run(invocation); });
  return status;
}

}  // namespace
}  // namespace limn::cli

int main(int argc, char** argv) {
  using namespace limn;
  try {
    return cli::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    cli::show_status("");
    cli::print_error(explain(error));
    const auto* known = dynamic_cast<const Error*>(&error);
    return known != nullptr && known->kind() == Error::Kind::usage ? cli::wrong_usage : cli::file_failed;
  }
}
