#include "core/shader/pragmas.h"

#include <iomanip>
#include <map>
#include <sstream>

#include "core/base/text.h"
#include "core/shader/scanner.h"

namespace limn::shader {

std::vector<Directive> directives_of(const Text& text) {
  std::vector<Directive> found;
  const std::string plain = without_comments(text.text);
  int number = text.line - 1;
  for (const std::string_view line : split(plain, '\n')) {
    ++number;
    if (!trim(line).starts_with('#')) continue;
    std::istringstream in(std::string(trim(line).substr(1)));
    Directive directive{{}, number};
    for (std::string word; in >> std::quoted(word, '"', '\0');) directive.words.push_back(word);
    if (!directive.words.empty()) found.push_back(std::move(directive));
  }
  return found;
}

void Pragmas::add(const Text& text) {
  static const std::map<std::string, std::string> unsupported{
      {"geometry", "a geometry stage"}, {"hull", "tessellation"},        {"domain", "tessellation"},
      {"kernel", "a compute shader"},   {"surface", "a surface shader"}, {"raytracing", "ray tracing"}};
  for (const auto& [words, line] : directives_of(text)) {
    if (words.size() < 3 || words[0] != "pragma") continue;
    const std::string& kind = words[1];
    if (unsupported.contains(kind))
      throw usage_error("{}:{}: {} is not supported; limn runs a vertex and a fragment function over the frame",
                        text.file, line, unsupported.at(kind));
    if (kind == "vertex") vertex = words[2].substr(0, words[2].find(';'));
    if (kind == "fragment") fragment = words[2].substr(0, words[2].find(';'));

    const bool dynamic = kind.starts_with("dynamic_branch"), feature = kind.starts_with("shader_feature");
    if (!dynamic && !feature && !kind.starts_with("multi_compile")) continue;
    Choice& choice = choices.emplace_back(Choice{{}, dynamic});
    if (words.size() == 3 && (dynamic || feature)) choice.keywords.emplace_back();
    for (const std::string& word : std::span(words).subspan(2))
      choice.keywords.push_back(word.find_first_not_of('_') == std::string::npos ? "" : word);
  }
}

std::set<std::string> Pragmas::keywords() const {
  std::set<std::string> all;
  for (const Choice& choice : choices) all.insert(choice.keywords.begin(), choice.keywords.end());
  all.erase("");
  return all;
}

std::string Pragmas::defines(const std::set<std::string>& enabled) const {
  std::map<std::string, int> values;
  for (const auto& [names, always_defined] : choices) {
    std::string chosen;
    for (const std::string& name : names) {
      if (always_defined) values.emplace(name, 0);
      if (!enabled.contains(name) || name == chosen) continue;
      if (!chosen.empty()) throw usage_error("the keywords {} and {} exclude each other; give one", chosen, name);
      chosen = name;
    }
    values[chosen.empty() ? names.front() : chosen] = 1;
  }
  values.erase("");
  std::string lines;
  for (const auto& [name, value] : values) lines += fmt::format("#define {} {}\n", name, value);
  return lines;
}

}  // namespace limn::shader
