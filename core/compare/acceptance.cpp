#include "core/compare/acceptance.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/shell.h"
#include "core/compare/update.h"

namespace limn::compare {
namespace {

/// `arguments` start with the two paths.
std::string compare_command(const std::vector<std::string>& arguments) {
  std::string line = "limn compare";
  for (std::size_t i = 0; i < arguments.size(); ++i)
    line += " " + (i < 2 ? shell_path(arguments[i]) : shell_word(arguments[i]));
  return line;
}

std::string update_command(const std::vector<std::string>& arguments) {
  return compare_command(arguments) + " --update";
}

}  // namespace

Json Acceptance::of_pair(const Result& result) const {
  const Pair& pair = result.pair;
  if (result.status != Status::failed || !pair.absence.empty()) return nullptr;
  if (is_under_way) return {{"text", "This run had --update, which accepts the image."}};
  if (pair.actual == "-") return {{"text", "To accept it, run the comparison again with --update."}};
  try {
    check_can_update(pair);
  } catch (const Error& error) {
    return {{"text", error.what()}};
  }
  if (!command.empty()) return {{"text", "To accept this test's images:"}, {"command", command}};
  return {{"text", "To accept it, where limn ran:"}, {"command", update_command({pair.actual, pair.reference})}};
}

Json Acceptance::of_run() const {
  if (!command.empty() || arguments.empty()) return nullptr;
  return {{"text", "To accept all that fail:"}, {"command", update_command(arguments)}};
}

std::string Acceptance::report_command(const Pair& pair) const {
  std::vector<std::string> words = arguments;
  std::erase_if(words, [](const std::string& word) { return word.starts_with("--frames="); });
  words.resize(std::max<std::size_t>(words.size(), 2));
  if (pair.frame) {
    words.push_back(fmt::format("--frames={}", *pair.frame));
  } else {
    words[0] = pair.actual;
    words[1] = pair.reference;
  }
  return compare_command(words) + " --html pair.html";
}

}  // namespace limn::compare
