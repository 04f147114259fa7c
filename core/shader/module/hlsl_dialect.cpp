#include "core/shader/module/hlsl_dialect.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <sstream>
#include <utility>

namespace limn::shader {
namespace {

constexpr const char* name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Names and numbers, and every other character but a space on its own.
std::vector<std::string> tokens_of(const std::string& line) {
  std::vector<std::string> tokens;
  for (std::size_t at = 0; (at = line.find_first_not_of(" \t", at)) != std::string::npos; at += tokens.back().size())
    tokens.push_back(line.substr(at, std::max<std::size_t>(line.find_first_not_of(name_letters, at) - at, 1)));
  return tokens;
}

std::string line_directive(int number) { return "#line " + std::to_string(number) + "\n"; }

/// Unity keeps the low 32 bits of a longer literal, and hash functions in use rely on it.
void shorten_hexadecimals(std::string& line) {
  for (std::size_t at = 0; (at = line.find("0x", at)) != std::string::npos; at += 2) {
    const std::size_t end = std::min(line.find_first_not_of("0123456789abcdefABCDEF", at + 2), line.size());
    const bool starts_token = at == 0 || line.find_first_of(name_letters, at - 1) != at - 1;
    if (starts_token && end - at > 10) line.erase(at + 2, end - at - 10);
  }
}

/// `m._m03_m13` becomes `float2(m._m03, m._m13)`, as glslang can only pick elements that lie in one row.
void spell_out_matrix_swizzles(std::string& line) {
  const std::string chain_letters = name_letters + std::string(".");
  for (std::size_t dot = 0; (dot = line.find("._", dot + 1)) != std::string::npos;) {
    const std::string swizzle = line.substr(dot + 1, line.find_first_not_of(name_letters, dot + 1) - dot - 1);
    const std::size_t size = swizzle.starts_with("_m") ? 4 : 3, start = line.find_last_not_of(chain_letters, dot) + 1;
    const std::size_t count = swizzle.size() / size;
    if (swizzle.find_first_not_of("_m01234") != std::string::npos || count < 2 || line[start] == '.') continue;
    std::string parts;
    bool one_row = true;
    for (std::size_t at = 0; at < swizzle.size(); at += size) {
      parts += (at > 0 ? ", " : "") + line.substr(start, dot + 1 - start) + swizzle.substr(at, size);
      one_row &= swizzle.substr(at, size - 1) == swizzle.substr(0, size - 1);
    }
    if (!one_row)
      line.replace(start, dot + 1 + swizzle.size() - start, "float" + std::to_string(count) + "(" + parts + ")");
  }
}

bool is_number_type(std::string word) {
  word.erase(std::min(word.find_first_of("1234"), word.size()));
  return word == "float" || word == "half" || word == "fixed" || word == "real" || word == "int" || word == "uint" ||
         word == "bool";
}

}  // namespace

/// `float a;` becomes `float a; static float limn_1 = a;`, and `a` means limn_1 from there on.
std::string HlslDialect::with_copies(const std::string& line, int number) {
  if (line.find_first_of("{}#\\") != std::string::npos) return line;
  std::string before, copies, after;
  std::istringstream statements(line);
  for (std::string statement; std::getline(statements, statement, ';') && !statements.eof();) {
    std::vector<std::string> names = tokens_of(statement);
    std::erase_if(names, [](const std::string& token) { return token == "uniform" || token == ","; });
    const auto is_name = [](const std::string& token) { return token.find_first_of(name_letters) == 0; };
    if (names.empty() || !is_number_type(names[0]) || !std::ranges::all_of(names, is_name)) continue;
    for (const std::string& name : std::span(names).subspan(1)) {
      const std::string copy = "limn_" + std::to_string(++copies_);
      before += "#undef " + name + "\n";
      copies += " static " + names[0] + " " + copy + " = " + name + ";";
      after += "#define " + name + " " + copy + "\n";
    }
  }
  if (copies.empty()) return line;
  return before + line_directive(number) + line + copies + "\n" + after + line_directive(number);
}

std::string HlslDialect::translate(const Text& text) {
  std::istringstream lines(text.text);
  std::string result;
  std::ptrdiff_t depth = 0;
  int number = text.line;
  bool continues = false;
  for (std::string line; std::getline(lines, line); ++number) {
    shorten_hexadecimals(line);
    spell_out_matrix_swizzles(line);
    const std::vector<std::string> tokens = tokens_of(line);
    const bool is_continued = std::exchange(continues, line.ends_with('\\'));
    const std::string directive = tokens.size() > 1 && tokens[0] == "#" && !is_continued ? tokens[1] : "";
    if (directive == "define" && tokens.size() > 2) {
      result += "#undef " + tokens[2] + "\n" + line_directive(number);  // Unity lets a macro be defined again.
    } else if (directive == "line" && tokens.size() > 2) {
      std::from_chars(tokens[2].data(), tokens[2].data() + tokens[2].size(), number);
      --number;
    } else if (directive == "else" || directive == "endif" || (directive == "elif" && !continues)) {
      // Unity passes over words after the first two. Lines were added in the branch before, and may not have counted.
      line = (directive == "elif" ? line : "#" + directive) + "\n" + line_directive(number);
    } else if (writable_uniforms_ && depth == 0 && !is_continued) {
      line = with_copies(line, number);
    }
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    result += line + "\n";
  }
  return result;
}

}  // namespace limn::shader
