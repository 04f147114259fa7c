#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Child processes. `words` are the program, which is looked for on PATH, and its arguments; no shell reads them.
namespace limn::system {

struct ProcessResult {
  int status = 0;  ///< The exit status, or 128 plus the number of the signal that ended it.
  std::string out, err;
};

/// Runs a program to its end, with `input` as its standard input. Throws std::system_error if it cannot be started.
ProcessResult run_process(const std::vector<std::string>& words, std::string_view input = {});

/// Opens an address in the user's browser, which outlives Ctrl-C. May wait until that closes. False if none opens.
bool open_in_browser(const std::string& address);

}  // namespace limn::system
