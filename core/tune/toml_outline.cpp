#include "core/tune/toml_outline.h"

#include <map>
#include <optional>

#include "core/base/text.h"
#include "core/tune/toml_edit.h"

namespace limn::tune {
namespace {

using Kind = TomlItem::Kind;

/// Whether a comment is a [header] that has been switched off.
bool hides_header(std::string_view comment) {
  const std::string_view rest = trim(comment.substr(std::min(comment.find_first_not_of("# \t"), comment.size())));
  return rest.starts_with("[[") || (rest.starts_with('[') && rest.ends_with(']') && rest.find(' ') == rest.npos);
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text), at_(text.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

  TomlOutline scan() {
    const std::size_t top = at_;
    std::size_t above = top;  // Where the comments start that would be about a header on this line.
    bool is_hidden = false;   // These comments are a section that has been switched off.
    while (at_ < text_.size()) {
      const std::size_t line = at_;
      skip(" \t\r");
      const char first = peek();
      if (first == '[') {
        section(above == top ? line : above, line);
      } else if (first != '#' && first != '\n') {
        pair_line(line);
      } else {
        finish_line();
      }
      const std::string_view whole = text_.substr(line, at_ - line);
      is_hidden = first == '#' && (hides_header(whole) || (is_hidden && whole.find('=') != whole.npos));
      if (first != '#' || is_hidden) above = at_;
      if (!section_ || first == '\n' || is_hidden) continue;
      TomlItem& open = items_[*section_];
      if (first != '#') open.value_end = at_;
      if (first != '#' || open.end == line) open.end = at_;
    }
    return {std::move(items_), std::move(comments_)};
  }

 private:
  char peek() const { return at_ < text_.size() ? text_[at_] : '\n'; }
  void skip(std::string_view these) { at_ = std::min(text_.find_first_not_of(these, at_), text_.size()); }
  void skip_to(std::string_view these) { at_ = std::min(text_.find_first_of(these, at_), text_.size()); }

  void finish_line() {
    skip_to("#\n");
    const std::size_t begin = at_;
    skip_to("\r\n");
    if (at_ > begin) comments_.push_back({begin, at_});
    skip_to("\n");
    at_ = std::min(at_ + 1, text_.size());
  }

  void skip_separators() {
    for (skip(" \t\r\n,"); peek() == '#'; skip(" \t\r\n,")) finish_line();
  }

  void skip_string() {
    const char quote = peek();
    const std::string triple(3, quote);
    const std::string closing = text_.substr(at_).starts_with(triple) ? triple : triple.substr(2);
    for (at_ += closing.size(); at_ < text_.size() && !text_.substr(at_).starts_with(closing);)
      at_ += quote == '"' && peek() == '\\' ? 2 : 1;
    at_ += closing.size();
    if (closing == triple) skip(triple);  // The string may end in one or two quotes of its own.
  }

  std::string key() {
    const std::size_t start = at_;
    if (peek() != '"' && peek() != '\'') {
      skip_to(" \t.=]");
      return std::string(text_.substr(start, at_ - start));
    }
    skip_string();
    return toml_tree("key = " + std::string(text_.substr(start, at_ - start))).at("key");
  }

  std::vector<std::string> dotted_keys() {
    std::vector<std::string> keys;
    do {
      skip(" \t.");
      keys.push_back(key());
      skip(" \t");
    } while (peek() == '.');
    return keys;
  }

  void section(std::size_t begin, std::size_t line) {
    if (section_) items_[*section_].end = std::min(items_[*section_].end, begin);
    const bool is_list = text_.substr(at_).starts_with("[[");
    skip("[");
    const std::vector<std::string> keys = dotted_keys();
    TomlPath path;
    for (const std::string& name : keys) {
      path.emplace_back(name);
      if (is_list && &name == &keys.back()) ++lengths_[path];
      if (const auto list = lengths_.find(path); list != lengths_.end()) path.emplace_back(list->second - 1);
    }
    section_ = items_.size();
    items_.push_back({Kind::section, path, 0, begin, 0, line});
    finish_line();
  }

  void pair_line(std::size_t line) {
    const std::size_t place = items_.size();
    pair(Kind::line, section_ ? items_[*section_].path : TomlPath());
    finish_line();
    items_[place].begin = line;
    items_[place].end = at_;
  }

  void pair(Kind kind, TomlPath path) {
    const std::size_t begin = at_, depth = path.size();
    for (std::string& name : dotted_keys()) path.emplace_back(std::move(name));
    skip(" \t=");
    value({kind, std::move(path), depth, begin});
  }

  void value(const TomlItem& item) {
    const std::size_t place = items_.size();
    items_.emplace_back(item).value_begin = at_;
    if (peek() == '"' || peek() == '\'') {
      skip_string();
    } else if (peek() == '[' || peek() == '{') {
      contents(item.path);
    } else {
      skip_to(",]}#\r\n");
      at_ = text_.find_last_not_of(" \t", at_ - 1) + 1;  // A date may have a space in it.
    }
    items_[place].value_end = items_[place].end = at_;
  }

  void contents(const TomlPath& path) {
    const bool is_list = text_[at_++] == '[';
    std::size_t count = 0;
    for (skip_separators(); at_ < text_.size() && peek() != (is_list ? ']' : '}'); skip_separators()) {
      TomlItem element{Kind::element, path, path.size(), at_};
      element.path.emplace_back(count++);
      if (is_list) {
        value(element);
      } else {
        pair(Kind::member, path);
      }
    }
    ++at_;
  }

  std::string_view text_;
  std::size_t at_;
  std::vector<TomlItem> items_;
  std::vector<TomlComment> comments_;
  std::optional<std::size_t> section_;
  std::map<TomlPath, std::size_t> lengths_;  ///< Of the [[lists]] so far.
};

}  // namespace

TomlOutline outline_of(std::string_view text) { return Scanner(text).scan(); }

}  // namespace limn::tune
