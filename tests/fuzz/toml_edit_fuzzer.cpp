// The outline of any valid TOML finds each value where it is, and an edit either works or is refused.
#include <algorithm>

#include "core/tune/toml_edit.h"
#include "tests/fuzz/checks.h"

namespace limn::fuzz {
namespace {

using tune::TomlEdit;

const Json& value_at(const Json& tree, const tune::TomlPath& path) {
  const Json* node = &tree;
  for (const auto& step : path) node = std::visit([&](const auto& key) { return &node->at(key); }, step);
  return *node;
}

void check_text(const std::string& text, std::size_t choice) {
  const std::optional<Json> tree = unless_refused([&] { return tune::toml_tree(text); });
  if (!tree) return;
  const std::vector<tune::TomlItem> items = tune::outline_of(text).items;
  require(items.empty() == tree->empty(), "whatever has a value has an item");
  if (items.empty()) return;
  const tune::TomlItem& item = items[choice % items.size()];
  require(item.begin <= item.value_begin && item.value_end <= item.end && item.end <= text.size(), "spans nest");
  if (item.kind != tune::TomlItem::Kind::section) {
    const std::string written = text.substr(item.value_begin, item.value_end - item.value_begin);
    require(tune::toml_tree("v = " + written).at("v") == value_at(*tree, item.path), "the span is the value");
    const std::string changed = tune::edit_toml(text, {TomlEdit::Kind::set, item.path, "new"});
    require(value_at(tune::toml_tree(changed), item.path) == "new", "any value can be set");
  }
  tune::TomlPath below = item.path;
  below.emplace_back("1");
  for (const auto kind : {TomlEdit::Kind::set, TomlEdit::Kind::erase, TomlEdit::Kind::append, TomlEdit::Kind::lift}) {
    unless_refused([&] { return tune::edit_toml(text, {kind, item.path, {{"a", 1}}}); });
    unless_refused([&] { return tune::edit_toml(text, {kind, below, 1}); });
  }
}

}  // namespace
}  // namespace limn::fuzz

/// A seed is one line, so | stands for a line break.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string text(data, data + size);
  std::replace(text.begin(), text.end(), '|', '\n');
  limn::fuzz::check_text(text + "\n", size);
  return 0;
}
