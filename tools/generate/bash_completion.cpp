#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/generate/formats.h"

namespace limn::generate {
namespace {

// An empty reply makes bash complete file names, unless `-o default` is turned off.
constexpr std::string_view script = R"script(# bash completion for limn, made from its command definitions.
_limn() {{
  local word=$2 flag=$3 flags='' choices=''
  # Bash splits --flag=value at the equals sign.
  [[ $flag == = ]] && flag=${{COMP_WORDS[COMP_CWORD - 2]}}
  COMPREPLY=()
  if ((COMP_CWORD == 1)) || [[ ${{COMP_WORDS[1]}} == help ]]; then
    choices='{commands} help --help --version'
  else
    case ${{COMP_WORDS[1]}} in
{cases}    esac
    [[ -z $choices && $word != -* ]] && return
  fi
  compopt +o default
  mapfile -t COMPREPLY < <(compgen -W "${{choices:-$flags}}" -- "$word")
}}
complete -o default -F _limn limn
)script";

std::string command_case(const CommandPage& command) {
  std::vector<std::string> flags, free_values;
  std::string choices;
  for (const Param& param : command.params) {
    for (const std::string& name : spellings(param)) {
      flags.push_back(name);
      if (!param.choices.empty()) {
        choices += fmt::format("          {}) choices='{}' ;;\n", name, fmt::join(param.choices, " "));
      } else if (takes_value(param) && param.kind != Param::Kind::path) {
        free_values.push_back(name);
      }
    }
  }
  return fmt::format(
      "      {})\n        flags='{} --help'\n        case $flag in\n{}          {}) compopt +o default; return ;;\n"
      "        esac ;;\n",
      command.description.name, fmt::join(flags, " "), choices, fmt::join(free_values, "|"));
}

}  // namespace

std::string bash_completion(const Manual& manual) {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandPage& command : manual.commands) {
    names.push_back(command.description.name);
    cases += command_case(command);
  }
  return fmt::format(script, fmt::arg("commands", fmt::format("{}", fmt::join(names, " "))), fmt::arg("cases", cases));
}

}  // namespace limn::generate
