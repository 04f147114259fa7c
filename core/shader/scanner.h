#pragma once

#include "core/base/error.h"
#include "core/shader/backend.h"

namespace limn::shader {

/// The text with spaces in place of its comments. Line breaks and all else stay where they were.
std::string without_comments(std::string_view text);

/// ShaderLab's words, quoted texts and punctuation. Its failures are usage Errors that name the file and line.
class Scanner {
 public:
  explicit Scanner(const Text& source);

  /// "file:line" of the next token.
  std::string place() const;
  int line() const { return line_; }
  bool at_end() const { return next_.empty(); }
  /// The next token, left in place.
  std::string_view peek() const { return next_; }
  bool at_word() const;

  /// Takes the next token if it is this one, in either case.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  /// `what` is for the message.
  std::string word(std::string_view what);
  std::string quoted(std::string_view what);
  double number();
  /// Takes `open`, and returns what stands between it and its `close`.
  std::string enclosed(char open, char close);
  /// Takes the next word, and returns what stands between it and the word `end`, with its comments.
  Text code_until(std::string_view end);

  Error unexpected(std::string_view wanted) const;

 private:
  std::size_t offset() const { return next_.data() - plain_.data(); }
  /// Finds the first token from there on.
  void move_to(std::size_t at);
  std::string take();

  const Text& source_;
  std::string plain_;
  std::string_view next_;
  int line_;
};

}  // namespace limn::shader
