#include "core/shader/scanner.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "core/base/text.h"

namespace limn::shader {
namespace {

bool is_word_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.' || c == '-' || c == '+';
}

/// Just past the closing quote, or at the line's end if there is none.
std::size_t end_of_quoted(std::string_view text, std::size_t start) {
  const std::size_t end = std::min(text.find_first_of("\"\n", start + 1), text.size());
  return end < text.size() && text[end] == '"' ? end + 1 : end;
}

}  // namespace

std::string without_comments(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = 0; at < text.size();) {
    const bool to_line_end = text.substr(at, 2) == "//";
    if (to_line_end || text.substr(at, 2) == "/*") {
      const std::size_t close = text.find(to_line_end ? "\n" : "*/", at + 2);
      const std::size_t end = close == std::string_view::npos ? text.size() : close + (to_line_end ? 0 : 2);
      for (; at < end; ++at) plain[at] = text[at] == '\n' ? '\n' : ' ';
    } else {
      at = text[at] == '"' ? end_of_quoted(text, at) : at + 1;
    }
  }
  return plain;
}

Scanner::Scanner(const Text& source)
    : source_(source), plain_(without_comments(source.text)), next_(plain_), line_(source.line) {
  move_to(0);
}

void Scanner::move_to(std::size_t at) {
  const std::size_t start = std::min(plain_.find_first_not_of(" \t\r\n\f\v;", at), plain_.size());
  line_ += static_cast<int>(std::count(next_.data(), std::as_const(plain_).data() + start, '\n'));
  std::size_t end = start;
  while (end < plain_.size() && is_word_letter(plain_[end])) ++end;
  if (end == start && start < plain_.size()) end = plain_[start] == '"' ? end_of_quoted(plain_, start) : start + 1;
  next_ = std::string_view(plain_).substr(start, end - start);
}

std::string Scanner::take() {
  std::string token(next_);
  move_to(offset() + next_.size());
  return token;
}

std::string Scanner::place() const { return fmt::format("{}:{}", source_.file, line_); }

bool Scanner::at_word() const { return !at_end() && is_word_letter(next_[0]); }

Error Scanner::unexpected(std::string_view wanted) const {
  const bool printable = at_end() || std::isprint(static_cast<unsigned char>(next_[0])) != 0;
  return usage_error("{}: expected {}, but found {}", place(), wanted,
                     at_end()    ? "the end of the file"
                     : printable ? fmt::format("'{}'", next_.substr(0, 40))
                                 : "a character that is not plain ASCII, such as a curly quote");
}

bool Scanner::accept(std::string_view token) {
  if (next_.size() != token.size() || lower_case(next_) != lower_case(token)) return false;
  take();
  return true;
}

void Scanner::expect(std::string_view token) {
  if (!accept(token)) throw unexpected(fmt::format("'{}'", token));
}

std::string Scanner::word(std::string_view what) {
  if (!at_word()) throw unexpected(what);
  return take();
}

std::string Scanner::quoted(std::string_view what) {
  if (next_.size() < 2 || !next_.starts_with('"') || !next_.ends_with('"'))
    throw unexpected(fmt::format("{} in quotes", what));
  const std::string token = take();
  return token.substr(1, token.size() - 2);
}

double Scanner::number() {
  const double sign = accept("-") ? -1 : 1;
  const std::optional<double> value = to_number(next_.substr(0, next_.find_last_not_of("fF") + 1));
  if (!value || !std::isfinite(*value)) throw unexpected("a number");
  take();
  return sign * *value;
}

std::string Scanner::enclosed(char open, char close) {
  const std::string start = place();
  const std::size_t first = offset() + 1;
  expect({&open, 1});
  for (int depth = 1; !at_end(); take()) {
    depth += (next_[0] == open ? 1 : 0) - (next_[0] == close ? 1 : 0);
    if (depth > 0) continue;
    const std::size_t last = offset();
    take();
    return std::string(trim(std::string_view(plain_).substr(first, last - first)));
  }
  throw usage_error("{}: this '{}' has no '{}'", start, open, close);
}

Text Scanner::code_until(std::string_view end) {
  const std::string start = place();
  const int first_line = line_;
  const std::size_t first = offset() + next_.size();
  const std::string opening = take();
  while (!at_end() && next_ != end) take();
  if (at_end()) throw usage_error("{}: this {} has no {}", start, opening, end);
  const std::size_t last = offset();
  take();
  return {source_.file, source_.text.substr(first, last - first), first_line};
}

}  // namespace limn::shader
