#include "core/tune/toml_merge.h"

#include <doctest/doctest.h>

#include <random>

#include "core/base/error.h"
#include "core/tune/toml_edit.h"

namespace core_toml_merge {

using namespace limn;
using namespace limn::tune;
using enum TomlEdit::Kind;

namespace {

const std::string rim = "# The light.\n[[effect]]\ntype = 'rim'\nstrength = 1\nwidth = 2\n";
const std::string ink = "[[effect]]\ntype = 'ink'\nwidth = 2  # Approved.\nlines = [{ width = 1, nib = 0 }]\n";
const std::string look = "version = 1\n\n" + rim + "\n" + ink;

std::string with(std::string text, const std::string& old, const std::string& replacement) {
  REQUIRE(text.find(old) != std::string::npos);
  return text.replace(text.find(old), old.size(), replacement);
}

std::string merged(const std::string& mine, const std::string& theirs, const Choices& choices = {}) {
  const Merged result = merge_toml(look, mine, theirs, choices);
  REQUIRE(result.conflicts.empty());
  return result.text;
}

}  // namespace

TEST_CASE("changes to different values are both kept, however near they stand") {
  using Change = std::pair<std::string, std::string>;
  const std::vector<Change> changes{{"strength = 1", "strength = 3"}, {"width = 2\n", "width = 5\n"},
                                    {"{ width = 1", "{ width = 4"},   {"nib = 0", "nib = 0.5"},
                                    {"Approved", "Rejected"},         {"= 2  #", "= 7  #"},
                                    {"version", "# Top.\nversion"},   {"'ink'\n", "'ink'\nmix = 0.5  # Half.\n"}};
  for (const auto& [a, new_a] : changes) {
    for (const auto& [b, new_b] : changes) {
      const std::string mine = with(look, a, new_a);
      CHECK(merged(mine, with(look, b, new_b)) == (a == b ? mine : with(mine, b, new_b)));
    }
  }
}

TEST_CASE("a value follows its effect through a move") {
  const std::string moved = with(look, rim + "\n" + ink, ink + "\n" + rim), old = "width = 2\n",
                    wide = "width = 9  # Wide.\n";
  CHECK(merged(moved, with(look, old, wide)) == with(moved, old, wide));
  CHECK(merged(with(look, old, wide), moved) == with(moved, old, wide));
}

TEST_CASE("only a true conflict is asked about, with both values") {
  const std::string mine = with(with(look, "strength = 1", "strength = 2"), "nib = 0", "nib = 1");
  const std::string theirs = with(look, "strength = 1", "strength = 3");
  const std::vector<Conflict> conflicts = merge_toml(look, mine, theirs).conflicts;
  REQUIRE(conflicts.size() == 1);
  CHECK(conflicts[0].id() == "rim: strength\n2\n3");
  CHECK(merged(mine, theirs, {{conflicts[0].id(), false}}) == mine);
  CHECK(merged(mine, theirs, {{conflicts[0].id(), true}}) == with(theirs, "nib = 0", "nib = 1"));
  CHECK(merge_toml(look, with(look, rim, ""), theirs).conflicts.at(0).mine.empty());
}

TEST_CASE("a comment outlives the effect that the other side removed") {
  CHECK(merged(with(look, rim + "\n", ""), with(look, "The light", "Keep it cool")).ends_with("# Keep it cool.\n"));
}

TEST_CASE("text that is not TOML is merged by lines") {
  CHECK(merged(look + "half a li", with(look, "strength = 1", "strength = 3")) ==
        with(look, "strength = 1", "strength = 3") + "half a li\n");
  CHECK(merge_toml(look, with(look, "strength = 1", "strength ="), with(look, "strength = 1", "strength = 3"))
            .conflicts.size() == 1);
}

TEST_CASE("whatever each side adds, changes, notes and moves is in the merge") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    std::array<std::string, 2> sides{look, look};
    std::vector<std::string> written;
    for (int step = 0; step < 8; ++step) {
      std::string& text = sides[step % 2];
      const std::size_t place = random() % toml_tree(text)["effect"].size();
      const std::string mark = fmt::format("mark{}", step);
      switch (random() % 5) {
        case 0: text = edit_toml(text, {set, {"effect", place, mark}, 1}); break;
        case 1: text = edit_toml(text, {append, {"effect"}, {{"type", mark}}}); break;
        case 2: text = edit_toml(text, {append, {"effect", place, "objects"}, {{"select", mark}}}); break;
        case 3: text.insert(text.rfind('\n', random() % text.size()) + 1, "# " + mark + "\n"); break;
        default:
          if (place > 0) text = edit_toml(text, {lift, {"effect", place}});
          continue;
      }
      written.push_back(mark);
    }
    INFO("seed ", seed, "\n", sides[0], "\n----\n", sides[1]);
    const std::string text = merged(sides[0], sides[1]);
    for (const std::string& mark : written) {
      CHECK(text.find(mark) != std::string::npos);
      CHECK(text.find(mark) == text.rfind(mark));
    }
  }
}

}  // namespace core_toml_merge
