#include "core/tune/toml_merge.h"

#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/tune/line_merge.h"
#include "core/tune/toml_edit.h"

namespace limn::tune {
namespace {

/// In these trees, null stands for what is not there.
Json member_of(const Json& table, const std::string& key) {
  return table.is_object() ? table.value(key, Json()) : Json();
}

bool is_same(const Json& a, const Json& b) { return means_the_same(a, b) && means_the_same(b, a); }

/// A list of tables or names. One of numbers, such as a colour, is a single value.
bool has_entries(const Json& value) {
  return value.is_array() && std::ranges::none_of(value, [](const Json& entry) { return entry.is_number(); });
}

/// Above 0 if one entry may be an edit of the other.
int likeness(const Json& a, const Json& b, bool in_same_place) {
  constexpr int equal = 1000, named = 10;
  if (is_same(a, b)) return equal;
  if (!a.is_object() || !b.is_object() || member_of(a, "type") != member_of(b, "type")) return 0;
  int shared = in_same_place ? 1 : 0;
  for (const auto& [key, value] : a.items()) {
    if (b.contains(key)) shared += !is_same(value, b.at(key)) ? 0 : key == "name" ? named : 2;
  }
  return shared;
}

using Origins = std::vector<std::optional<std::size_t>>;

/// For each entry of `now`, the entry of `was` that it comes from. The most alike are paired first.
Origins origins_of(const Json& was, const Json& now) {
  std::vector<std::tuple<int, std::size_t, std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < was.size(); ++i) {
    for (std::size_t j = 0; j < now.size(); ++j) {
      const int score = likeness(was[i], now[j], i == j && was.size() == now.size());
      if (score > 0) pairs.emplace_back(-score, std::max(i, j) - std::min(i, j), i, j);
    }
  }
  std::ranges::sort(pairs);
  Origins origins(now.size());
  std::vector<bool> is_taken(was.size());
  for (const auto& [score, distance, i, j] : pairs) {
    if (origins[j] || is_taken[i]) continue;
    origins[j] = i;
    is_taken[i] = true;
  }
  return origins;
}

/// Merges what the texts mean.
class TreeMerge {
 public:
  explicit TreeMerge(const Choices& choices) : choices_(choices) {}

  std::vector<Conflict> conflicts;

  bool takes_theirs(const Conflict& conflict) {
    const auto choice = choices_.find(conflict.id());
    if (choice == choices_.end()) conflicts.push_back(conflict);
    return choice != choices_.end() && choice->second;
  }

  Json merge(const Json& base, const Json& mine, const Json& theirs, const std::string& about) {
    if (is_same(base, mine)) return theirs;
    if (is_same(base, theirs) || is_same(mine, theirs)) return mine;
    if (mine.is_object() && theirs.is_object()) return merge_tables(base, mine, theirs, about);
    const auto is_list = [](const Json& value) { return value.is_null() || has_entries(value); };
    if (is_list(mine) && is_list(theirs)) {
      const Json list = merge_lists(base.is_string() ? Json::array({base})
                                    : is_list(base)  ? base
                                                     : Json(),
                                    mine, theirs, about);
      return list.empty() ? Json() : list;
    }
    const auto spelled = [](const Json& value) { return value.is_null() ? "" : toml_text(value); };
    return takes_theirs({about, spelled(mine), spelled(theirs)}) ? theirs : mine;
  }

 private:
  /// One entry of a list: as it was, and as mine and theirs have it.
  struct Entry {
    Json base;
    std::array<Json, 2> sides{};
  };
  using Order = std::vector<std::size_t>;

  static std::string name_of(const Entry& entry, const std::string& list, std::size_t place) {
    const Json& table = entry.base.is_null() ? entry.sides[0] : entry.base;
    const Json name = member_of(table, table.contains("name") ? "name" : "type");
    return name.is_string() ? name.get<std::string>() : fmt::format("{} {}", list, place + 1);
  }

  Json merge_tables(const Json& base, const Json& mine, const Json& theirs, const std::string& about) {
    Json all = mine, merged = Json::object();
    all.update(theirs);
    for (const auto& [key, either] : all.items()) {
      const Json value = merge(member_of(base, key), member_of(mine, key), member_of(theirs, key),
                               about.empty() ? key : fmt::format("{}: {}", about, key));
      if (!value.is_null()) merged[key] = value;
    }
    return merged;
  }

  Json merge_lists(const Json& base, const Json& mine, const Json& theirs, const std::string& about) {
    std::vector<Entry> entries;
    for (const Json& entry : base) entries.push_back({entry});
    std::array<Order, 2> orders;
    for (std::size_t side = 0; side < 2; ++side) {
      const Json& list = side == 0 ? mine : theirs;
      const Origins origins = origins_of(base, list);
      for (std::size_t i = 0; i < list.size(); ++i) {
        const auto is_added_too = [&](const Entry& entry) {
          return side == 1 && entry.base.is_null() && entry.sides[1].is_null() && is_same(entry.sides[0], list[i]);
        };
        const std::size_t place = origins[i].value_or(std::ranges::find_if(entries, is_added_too) - entries.begin());
        if (place == entries.size()) entries.emplace_back();
        entries[place].sides[side] = list[i];
        orders[side].push_back(place);
      }
    }
    Json merged = Json::array();
    for (const std::size_t place : merge_orders(entries, orders, about)) {
      const Entry& entry = entries[place];
      const Json value = merge(entry.base, entry.sides[0], entry.sides[1], name_of(entry, about, place));
      if (!value.is_null()) merged.push_back(value);
    }
    return merged;
  }

  /// The side that moved entries leads. What only the other has goes before the entry that follows it there.
  Order merge_orders(const std::vector<Entry>& entries, const std::array<Order, 2>& orders, const std::string& about) {
    std::array<Order, 2> shared = orders;
    std::array<std::string, 2> names;
    for (std::size_t side = 0; side < 2; ++side) {
      std::erase_if(shared[side], [&](std::size_t place) {
        return entries[place].base.is_null() || entries[place].sides[1 - side].is_null();
      });
      for (const std::size_t place : shared[side])
        names[side] += (names[side].empty() ? "" : ", ") + name_of(entries[place], about, place);
    }
    const bool theirs_leads =
        std::ranges::is_sorted(shared[0]) || (!std::ranges::is_sorted(shared[1]) && shared[0] != shared[1] &&
                                              takes_theirs({about + ": the order", names[0], names[1]}));
    Order order = orders[theirs_leads ? 1 : 0];
    const Order& other = orders[theirs_leads ? 0 : 1];
    auto next = order.end();
    for (std::size_t i = other.size(); i-- > 0;) {
      const auto known = std::ranges::find(order, other[i]);
      next = known != order.end() ? known : order.insert(next, other[i]);
    }
    return order;
  }

  const Choices& choices_;
};

TomlPath below(TomlPath path, TomlPath::value_type step) {
  path.push_back(std::move(step));
  return path;
}

void conform(std::string& text, const TomlPath& path, const Json& was, const Json& wanted);

void conform_list(std::string& text, const TomlPath& path, const Json& was, const Json& wanted) {
  Origins origins = origins_of(was, wanted);
  std::vector<std::size_t> standing(was.size());  // What is at each place of the text's list, by its origin.
  std::iota(standing.begin(), standing.end(), 0);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (origins[i]) {
      conform(text, below(path, *origins[i]), was[*origins[i]], wanted[i]);
    } else {
      text = edit_toml(text, {TomlEdit::Kind::append, path, wanted[i]});
      origins[i] = standing.emplace_back(standing.size());
    }
  }
  for (std::size_t i = was.size(); i-- > 0;) {
    if (std::ranges::count(origins, std::optional(i)) > 0) continue;
    text = edit_toml(text, {TomlEdit::Kind::erase, below(path, i)});
    std::erase(standing, i);
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (std::size_t at = std::ranges::find(standing, origins[i]) - standing.begin(); at > i; --at) {
      text = edit_toml(text, {TomlEdit::Kind::lift, below(path, at)});
      std::swap(standing[at], standing[at - 1]);
    }
  }
}

/// Edits the text, where it means `was`, to mean `wanted`.
void conform(std::string& text, const TomlPath& path, const Json& was, const Json& wanted) {
  if (is_same(was, wanted)) return;
  if (wanted.is_object() && (was.is_object() || (was.is_null() && path.size() == 1 && !wanted.empty()))) {
    for (const auto& [key, value] : wanted.items()) conform(text, below(path, key), member_of(was, key), value);
    for (const auto& [key, value] : was.items()) {
      if (!wanted.contains(key)) conform(text, below(path, key), value, Json());
    }
  } else if (has_entries(wanted) && !wanted.empty() && (has_entries(was) || (was.is_null() && wanted[0].is_object()))) {
    conform_list(text, path, was, wanted);
  } else {
    text = edit_toml(text, {wanted.is_null() ? TomlEdit::Kind::erase : TomlEdit::Kind::set, path, wanted});
  }
}

std::string with_line_break(const std::string& text) {
  return text.empty() || text.ends_with('\n') ? text : text + '\n';
}

std::optional<Json> tree_if_toml(const std::string& text) {
  try {
    return toml_tree(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::vector<std::string> comments_of(const std::string& text) {
  std::vector<std::string> comments;
  for (const auto& [begin, end] : outline_of(text).comments) comments.push_back(text.substr(begin, end - begin));
  return comments;
}

/// `texts` are the base, mine and theirs.
std::string text_that_means(const Json& wanted, std::array<std::string, 3> texts) {
  const std::string newline = texts[2].find("\r\n") != std::string::npos ? "\r\n" : "\n";
  std::vector<std::string> added;
  for (const std::string& side : {texts[1], texts[2]}) std::ranges::copy(comments_of(side), std::back_inserter(added));
  for (const std::string& old : comments_of(texts[0])) std::erase(added, old);
  const auto missing = [&](const std::string& from, const std::string& to) {
    const auto has = [](const std::string& text, const std::string& comment) {
      return text.find(comment + '\n') != std::string::npos || text.find(comment + '\r') != std::string::npos;
    };
    std::string lines;
    for (const std::string& comment : added) {
      if (has(from, comment) && !has(to, comment) && !has(lines, comment)) lines += comment + newline;
    }
    return lines;
  };
  const std::string written = texts[1] + texts[2];
  for (std::string& text : texts) conform(text, {}, toml_tree(text), wanted);
  std::string merged = merge_lines(texts[0], texts[1], texts[2],
                                   [&](const std::string&, const std::string& mine, const std::string& theirs) {
                                     return missing(mine, theirs) + theirs;
                                   });
  if (!is_same(tree_if_toml(merged).value_or(Json()), wanted)) merged = texts[2];
  const std::string homeless = missing(written, merged);  // What they were about has gone.
  return homeless.empty() ? merged : merged + newline + homeless;
}

}  // namespace

Merged merge_toml(const std::string& base, const std::string& mine, const std::string& theirs, const Choices& choices) {
  if (mine == base) return {theirs};
  if (theirs == base || theirs == mine) return {mine};
  const std::array texts{with_line_break(base), with_line_break(mine), with_line_break(theirs)};
  const std::array trees{tree_if_toml(base), tree_if_toml(mine), tree_if_toml(theirs)};
  if (trees[0] && trees[1] && trees[2]) {
    TreeMerge merge(choices);
    const Json wanted = merge.merge(*trees[0], *trees[1], *trees[2], "");
    if (!merge.conflicts.empty()) return {"", merge.conflicts};
    try {
      return {text_that_means(wanted, texts)};
    } catch (const Error&) {
      const bool takes_theirs =
          merge.takes_theirs({"The whole recipe", mine, theirs});  // Its layout defeats the edits.
      return {takes_theirs ? theirs : mine, merge.conflicts};
    }
  }
  TreeMerge merge(choices);
  const std::string text = merge_lines(texts[0], texts[1], texts[2], [&](const auto&, const auto& a, const auto& b) {
    return merge.takes_theirs({"Some lines", a, b}) ? b : a;
  });
  return {text, merge.conflicts};
}

}  // namespace limn::tune
