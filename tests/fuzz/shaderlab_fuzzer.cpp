// The ShaderLab parser cuts out code with the right line numbers, or refuses with a file and line. The pragmas and the
// formulas of a recipe get the same text.
#include <algorithm>

#include "core/base/text.h"
#include "core/shader/formula.h"
#include "core/shader/pragmas.h"
#include "core/shader/scanner.h"
#include "core/shader/shaderlab.h"
#include "tests/fuzz/checks.h"

namespace limn::fuzz {
namespace {

using shader::Text;

void check_code(const Text& code, const std::string& whole) {
  bool is_on_its_line = false;
  for (std::size_t at = whole.find(code.text); at != std::string::npos; at = whole.find(code.text, at + 1))
    is_on_its_line |= std::count(whole.data(), whole.data() + at, '\n') + 1 == code.line;
  require(is_on_its_line, "code is a piece of the file, which starts on its line");
  unless_refused([&] {
    shader::Pragmas pragmas;
    pragmas.add(code);
    return pragmas.defines(pragmas.keywords());
  });
}

void check_shaderlab(const std::string& text) {
  shader::ShaderLab lab;
  try {
    lab = shader::parse_shaderlab({"a.shader", text});
  } catch (const Error& error) {
    const std::vector<std::string_view> parts = split(error.what(), ':');
    const long long line = parts.size() > 2 && parts[0] == "a.shader" ? to_integer(parts[1]).value_or(0) : 0;
    return require(line >= 1 && line <= std::ranges::count(text, '\n') + 1,
                   "a refusal names the file and a line of it");
  }
  require(!lab.passes.empty(), "there is a pass");
  for (const shader::Property& property : lab.properties) {
    const std::size_t count = property.numbers.size();
    require((count == 0) == (property.type == shader::Property::Type::texture), "only a texture has no numbers");
    require(count <= 1 || count == 4, "a property has one number or four");
  }
  for (const shader::Pass& pass : lab.passes) {
    if (pass.program) check_code(*pass.program, text);
    for (const Text& block : *pass.includes) check_code(block, text);
  }
  const shader::ShaderLab again = shader::parse_shaderlab({"a.shader", shader::without_comments(text)});
  require(again.passes.size() == lab.passes.size() && again.properties.size() == lab.properties.size(),
          "comments do not matter");
}

void check_formula(const std::string& text) {
  const auto value = unless_refused([&] { return shader::evaluate(text, {}); });
  const auto other = unless_refused([&] { return shader::evaluate(text, {1920, 1080, 2, 0.5, 3}); });
  require(value.has_value() == other.has_value(), "a formula is refused whatever its inputs");
}

}  // namespace
}  // namespace limn::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string text(data, data + size);
  std::ranges::replace(text, '~', '\n');  // A seed is one line.
  limn::fuzz::check_shaderlab(text);
  limn::fuzz::check_formula(text);
  return 0;
}
