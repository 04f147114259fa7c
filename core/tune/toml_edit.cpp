#include "core/tune/toml_edit.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace limn::tune {
namespace {

using Kind = TomlItem::Kind;
using Items = std::vector<TomlItem>;

Error cannot_edit() { return usage_error("the recipe's layout does not allow that change; make it in the text"); }

bool starts_with(const TomlPath& path, const TomlPath& start) {
  return path.size() >= start.size() && std::equal(start.begin(), start.end(), path.begin());
}

std::string string_text(const std::string& text) {
  std::string quoted = Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
  for (std::size_t at = 0; (at = quoted.find('\x7f', at)) != std::string::npos;) quoted.replace(at, 1, "\\u007f");
  return quoted;
}

std::string key_text(const std::string& key) {
  constexpr const char* bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  return !key.empty() && key.find_first_not_of(bare) == std::string::npos ? key : string_text(key);
}

/// The path's keys from that depth on.
std::string dotted(const TomlPath& path, std::size_t depth) {
  std::vector<std::string> keys;
  for (; depth < path.size(); ++depth) {
    if (const auto* key = std::get_if<std::string>(&path[depth])) keys.push_back(key_text(*key));
  }
  return fmt::format("{}", fmt::join(keys, "."));
}

class Editor {
 public:
  explicit Editor(std::string text) : text_(std::move(text)), newline_(text_.find("\r\n") != npos ? "\r\n" : "\n") {
    if (!text_.empty() && !text_.ends_with('\n')) text_ += newline_;
    outline_ = outline_of(text_);
  }

  const std::string& text() const { return text_; }

  void set(const TomlPath& path, const Json& value) {
    if (const TomlItem* item = value_at(path)) return change(TomlItem(*item), value);
    std::string comments;
    for (const TomlItem& piece : pieces(path)) {
      if (piece.kind == Kind::section) comments += comment_lines(piece.begin, piece.end, "");
    }
    erase(path);
    add(path, toml_text(value), comments);
  }

  /// From the last piece back, so that an entry keeps its place in its list until nothing else is left of it.
  void erase(const TomlPath& path) {
    for (std::size_t left = pieces(path).size(); left > 0; --left) {
      const TomlItem item = pieces(path).at(left - 1);
      if (item.kind == Kind::section) erase_section(item);
      if (item.kind == Kind::line) erase_line(item);
      if (item.kind == Kind::member || item.kind == Kind::element) erase_inline(item);
    }
  }

  void append(const TomlPath& path, const Json& value) {
    if (const TomlItem* list = value_at(path)) return add_element(*list, toml_text(value));
    const Items sections = pieces(path);
    if (!value.is_object()) return add(path, "[" + toml_text(value) + "]");
    if (sections.empty() && path.size() > 1)
      return add(path, "[" + newline_ + "  " + toml_text(value) + "," + newline_ + "]");
    std::string section = "[[" + dotted(path, 0) + "]]" + newline_;
    for (auto member = value.begin(); member != value.end(); ++member)
      section += key_text(member.key()) + " = " + toml_text(*member) + newline_;
    add_section(sections.empty() ? text_.size() : sections.back().end, section);
  }

  void lift(TomlPath path) {
    const Items lower = pieces(path);
    --std::get<std::size_t>(path.back());
    const Items upper = pieces(path);
    if (lower.empty() || upper.empty()) throw cannot_edit();
    if (lower.front().kind == Kind::element) return swap_elements(upper.front(), lower.front());
    const std::size_t a = upper.front().begin, b = upper.back().end, c = lower.front().begin, d = lower.back().end;
    const std::string between = c > b ? slice(b, c) : newline_;
    replace(a, d, parting(a, c) + slice(c, d) + between + slice(a, b));
  }

 private:
  static constexpr std::size_t npos = std::string::npos;

  /// Throws if the text is no longer TOML, which the outline needs.
  void replace(std::size_t begin, std::size_t end, const std::string& with) {
    text_.replace(begin, end - begin, with);
    try {
      toml_tree(text_);
    } catch (const Error&) {
      throw cannot_edit();
    }
    outline_ = outline_of(text_);
  }

  std::string slice(std::size_t begin, std::size_t end) const { return text_.substr(begin, end - begin); }
  std::size_t top() const { return text_.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

  Items items_where(const std::function<bool(const TomlItem&)>& wanted) const {
    Items found;
    std::copy_if(outline_.items.begin(), outline_.items.end(), std::back_inserter(found), wanted);
    return found;
  }

  /// The outermost items that together are what the path names.
  Items pieces(const TomlPath& path) const {
    return items_where([&](const TomlItem& item) { return starts_with(item.path, path) && item.depth < path.size(); });
  }

  Items children(const TomlPath& path) const {
    return items_where([&](const TomlItem& item) { return starts_with(item.path, path) && item.depth == path.size(); });
  }

  const TomlItem* value_at(const TomlPath& path) const {
    for (const TomlItem& item : outline_.items) {
      if (item.path == path && item.kind != Kind::section) return &item;
    }
    return nullptr;
  }

  std::size_t line_start(std::size_t at) const { return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1; }
  std::size_t next_line(std::size_t at) const { return text_.find('\n', at) + 1; }
  std::size_t after_spaces(std::size_t at) const { return text_.find_first_not_of(" \t", at); }
  std::string indentation(std::size_t line) const { return text_.substr(line, after_spaces(line) - line); }
  bool ends_line(std::size_t at) const { return text_[at] == '\r' || text_[at] == '\n'; }
  bool starts_line(std::size_t at) const { return after_spaces(line_start(at)) == at; }

  /// The comma or the closing bracket that follows a value.
  std::size_t mark_after(std::size_t at) const {
    while (text_[at = text_.find_first_not_of(" \t\r\n", at)] == '#') at = next_line(at);
    return at;
  }

  /// Each comment that starts between the two, on a line of its own.
  std::string comment_lines(std::size_t begin, std::size_t end, const std::string& indent) const {
    std::string lines;
    for (const TomlComment& comment : outline_.comments) {
      if (comment.begin >= begin && comment.begin < end) lines += indent + slice(comment.begin, comment.end) + newline_;
    }
    return lines;
  }

  /// The start of the comment lines right above the line that starts at `line`.
  std::size_t above(std::size_t line) const {
    while (line > top() &&
           std::ranges::count(outline_.comments, after_spaces(line_start(line - 1)), &TomlComment::begin) > 0)
      line = line_start(line - 1);
    return line;
  }

  /// The blank line that keeps the comments at `from` from becoming the file's header, if they were put at `to`.
  std::string parting(std::size_t to, std::size_t from) const {
    return text_[after_spaces(from)] == '#' && above(to) <= top() ? newline_ : "";
  }

  /// Comments within the old value stay in place if the new one has that place, and else go above it.
  void change(const TomlItem& item, const Json& value) {
    const std::string old = slice(item.value_begin, item.value_end);
    if (comment_lines(item.value_begin, item.value_end, "").empty())
      return replace(item.value_begin, item.value_end, toml_text(value));
    const Json was = toml_tree("value = " + old).at("value");
    const Items parts = children(item.path);
    if (value.is_object() && value.size() == 1 && value.front() == was)
      return replace(item.value_begin, item.value_end, "{ " + key_text(value.begin().key()) + " = " + old + " }");
    if (was.is_object() && parts.size() == 1 && was.front() == value)
      return replace(item.value_begin, item.value_end, slice(parts[0].value_begin, parts[0].value_end));
    if (was.is_array() && value.is_array() && was.size() == value.size()) {
      for (std::size_t i = 0; i < parts.size(); ++i) {
        if (was[i] != value[i]) set(parts[i].path, value[i]);
      }
      return;
    }
    const Items holders = items_where([&](const TomlItem& other) {
      return starts_with(item.path, other.path) && (other.kind == Kind::line || starts_line(other.begin));
    });
    const std::size_t line =
        holders.back().kind == Kind::line ? holders.back().begin : line_start(holders.back().begin);
    replace(line, item.value_end,
            comment_lines(item.value_begin, item.value_end, indentation(line)) + slice(line, item.value_begin) +
                toml_text(value));
  }

  void add(const TomlPath& path, const std::string& value, const std::string& comments = "") {
    const TomlItem* holder = nullptr;
    for (const TomlItem& item : outline_.items) {
      if (starts_with(path, item.path) && (holder == nullptr || item.path.size() > holder->path.size())) holder = &item;
    }
    const bool is_new_table = holder == nullptr && path.size() > 1 && pieces({path.front()}).empty();
    const std::string pair = dotted(path, holder != nullptr ? holder->path.size()
                                          : is_new_table    ? 1
                                                            : 0) +
                             " = " + value;
    if (is_new_table)
      return add_section(text_.size(), "[" + dotted({path.front()}, 0) + "]" + newline_ + pair + newline_);
    if (holder != nullptr && holder->kind != Kind::section) return add_member(*holder, path, pair);
    const Items lines = holder != nullptr ? children(holder->path) : Items();
    const std::size_t at = holder != nullptr        ? holder->value_end
                           : outline_.items.empty() ? text_.size()
                                                    : outline_.items.front().begin;
    replace(at, at, comments + (lines.empty() ? "" : indentation(lines.back().begin)) + pair + newline_);
  }

  void add_section(std::size_t at, const std::string& section) {
    const bool is_parted = at == top() || std::string_view(text_).substr(0, at).ends_with(newline_ + newline_);
    replace(at, at, (is_parted ? "" : newline_) + section + (at == text_.size() || ends_line(at) ? "" : newline_));
  }

  /// An entry of a list with its comments: lines above it from `above`, and the rest of its last line from `beside`.
  struct Surroundings {
    std::size_t above, start;  ///< Equal if it has no lines above it.
    std::size_t beside, stop;  ///< After its comma. Equal if it has no comment there.
  };

  Surroundings surroundings(const TomlItem& item) const {
    const std::size_t start = starts_line(item.begin) ? line_start(item.begin) : item.begin;
    const std::size_t beside = text_[after_spaces(item.end)] == ',' ? after_spaces(item.end) + 1 : item.end;
    const bool opens_line = starts_line(item.begin) || text_[text_.find_last_not_of(" \t", item.begin - 1)] == '[';
    const bool has_comment = text_[after_spaces(beside)] == '#';
    const bool is_alone = opens_line && (has_comment || text_.find_first_of("]\r\n", beside) == after_spaces(beside));
    return {is_alone && starts_line(item.begin) ? above(start) : start, start, beside,
            is_alone && has_comment ? text_.find_first_of("\r\n", beside) : beside};
  }

  /// The commas stay where they are.
  void swap_elements(const TomlItem& upper, const TomlItem& lower) {
    const Surroundings a = surroundings(upper), b = surroundings(lower);
    const auto in_place_of = [&](const TomlItem& old, const Surroundings& place, const TomlItem& item,
                                 const Surroundings& own) {
      const std::string lines = slice(own.above, own.start), comment = slice(own.beside, own.stop);
      return (lines.empty() || starts_line(old.begin) ? "" : newline_) + lines + slice(place.start, old.begin) +
             slice(item.begin, item.end) + slice(old.end, place.beside) + comment +
             (comment.empty() || ends_line(after_spaces(place.stop)) ? "" : newline_);
    };
    replace(a.above, b.stop,
            in_place_of(upper, a, lower, b) + slice(a.stop, b.above) + in_place_of(lower, b, upper, a));
  }

  /// Numbered keys, which are frames, stay in order.
  void add_member(const TomlItem& table, const TomlPath& path, const std::string& pair) {
    const auto number = [](const TomlPath& of) {
      const auto* key = std::get_if<std::string>(&of.back());
      return key != nullptr ? to_integer(*key) : std::nullopt;
    };
    const Items members = children(table.path);
    if (members.empty()) return replace(table.value_begin, table.value_end, "{ " + pair + " }");
    for (const TomlItem& member : members) {
      if (number(path) && number(member.path) > number(path)) return replace(member.begin, member.begin, pair + ", ");
    }
    replace(members.back().end, members.back().end, ", " + pair);
  }

  void add_element(const TomlItem& list, const std::string& value) {
    const Items elements = children(list.path);
    if (elements.empty()) return replace(list.value_begin + 1, list.value_begin + 1, value);
    const TomlItem& last = elements.back();
    if (!starts_line(last.begin) || !starts_line(list.value_end - 1)) return replace(last.end, last.end, ", " + value);
    const std::size_t closing_line = line_start(list.value_end - 1);
    const bool has_comma = text_[mark_after(last.end)] == ',';
    replace(last.end, closing_line,
            (has_comma ? "" : ",") + text_.substr(last.end, closing_line - last.end) +
                indentation(line_start(last.begin)) + value + (has_comma ? "," : "") + newline_);
  }

  /// The blank lines after it go too, unless they are all that parts it from something above.
  void erase_section(const TomlItem& section) {
    const std::size_t next = text_.find_first_not_of(" \t\r\n", section.end);
    const std::size_t before = section.begin > top() ? text_.find_last_not_of(" \t\r\n", section.begin - 1) : npos;
    const std::size_t kept = before == npos || before < top() ? top() : next_line(before);
    if (next == npos) return replace(kept, text_.size(), "");
    if (kept == section.begin && kept > top()) return replace(kept, section.end, parting(kept, section.end));
    replace(section.begin, line_start(next), parting(section.begin, line_start(next)));
  }

  void erase_line(const TomlItem& line) {
    const std::size_t own = above(line.begin) <= top() ? line.begin : above(line.begin);
    if (comment_lines(own, line.end, "").empty()) return replace(line.begin, line.end, "");
    std::string hidden;
    for (std::size_t at = line.begin; at < line.end; at = next_line(at))
      hidden += indentation(at) + "# " + slice(after_spaces(at), next_line(at));
    replace(line.begin, line.end, hidden);
  }

  void erase_inline(const TomlItem& item) {
    const Surroundings around = surroundings(item);
    const std::size_t mark = mark_after(item.end), before = text_.find_last_not_of(" \t", item.begin - 1);
    const bool has_comma = text_[mark] == ',';
    // A comma may stand on a later line, with the comments of the next entry before it.
    const std::string rest = has_comma && mark >= around.beside ? slice(around.stop, mark) : "";
    const std::size_t end = has_comma && mark >= around.beside ? mark + 1 : around.stop;
    if (starts_line(item.begin) && rest.empty() && ends_line(after_spaces(end)))
      return replace(around.above, next_line(end), "");
    const std::string indent = slice(around.start, item.begin);
    if (has_comma) return replace(around.above, after_spaces(end), indent + rest);
    replace(text_[before] == ',' ? before : around.above, end, text_[before] == ',' ? "" : indent);
  }

  std::string text_, newline_;
  TomlOutline outline_;
};

Json& step_into(Json& tree, const TomlPath::value_type& step) {
  const auto* key = std::get_if<std::string>(&step);
  if (key != nullptr && (tree.is_object() || tree.is_null())) return tree[*key];
  if (key != nullptr || !tree.is_array() || std::get<std::size_t>(step) >= tree.size()) throw cannot_edit();
  return tree[std::get<std::size_t>(step)];
}

Json edited(Json tree, const TomlEdit& edit) {
  if (edit.path.empty()) throw cannot_edit();
  Json* holder = &tree;
  for (std::size_t i = 0; i + 1 < edit.path.size(); ++i) holder = &step_into(*holder, edit.path[i]);
  Json& target = step_into(*holder, edit.path.back());
  const auto* place = std::get_if<std::size_t>(&edit.path.back());
  switch (edit.kind) {
    case TomlEdit::Kind::set: target = edit.value; break;
    case TomlEdit::Kind::erase:
      if (place != nullptr) holder->erase(*place);
      if (place == nullptr) holder->erase(std::get<std::string>(edit.path.back()));
      break;
    case TomlEdit::Kind::append:
      if (!target.is_array() && !target.is_null()) throw cannot_edit();
      target.push_back(edit.value);
      break;
    case TomlEdit::Kind::lift:
      if (place == nullptr || *place == 0) throw cannot_edit();
      target.swap((*holder)[*place - 1]);
  }
  return tree;
}

}  // namespace

bool means_the_same(const Json& a, const Json& b) {
  if (a.is_array() && b.is_array()) return std::equal(a.begin(), a.end(), b.begin(), b.end(), means_the_same);
  if (!a.is_object() || !b.is_object()) return a == b;
  for (auto member = a.begin(); member != a.end(); ++member) {
    const Json nothing = member->is_array() ? Json::array() : Json::object();
    if (!means_the_same(*member, b.contains(member.key()) ? b.at(member.key()) : nothing)) return false;
  }
  for (auto member = b.begin(); member != b.end(); ++member) {
    if (!a.contains(member.key())) return false;
  }
  return true;
}

std::string toml_text(const Json& value) {
  if (value.is_string()) return string_text(value);
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (auto part = value.begin(); part != value.end(); ++part)
    parts.push_back((value.is_object() ? key_text(part.key()) + " = " : "") + toml_text(*part));
  const std::string joined = fmt::format("{}", fmt::join(parts, ", "));
  return value.is_array() ? "[" + joined + "]" : parts.empty() ? "{}" : "{ " + joined + " }";
}

std::string edit_toml(std::string text, const TomlEdit& edit) {
  const Json expected = edited(toml_tree(text), edit);
  Editor editor(std::move(text));
  switch (edit.kind) {
    case TomlEdit::Kind::set: editor.set(edit.path, edit.value); break;
    case TomlEdit::Kind::erase: editor.erase(edit.path); break;
    case TomlEdit::Kind::append: editor.append(edit.path, edit.value); break;
    case TomlEdit::Kind::lift: editor.lift(edit.path); break;
  }
  if (!means_the_same(expected, toml_tree(editor.text()))) throw cannot_edit();
  return editor.text();
}

}  // namespace limn::tune
