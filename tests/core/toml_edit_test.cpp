#include "core/tune/toml_edit.h"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "core/base/error.h"

namespace core_toml_edit {

using namespace limn;
using namespace limn::tune;
using enum TomlEdit::Kind;

namespace {

constexpr std::size_t first = 0, second = 1;

const std::string look = R"(# A look.
version = 1

# The light.
[[effect]]
type = "rim"
strength   = 0.5  # Gentle.

[[effect]]
  type = 'ink'
  objects = [
    { select = "a#]" },  # The hero.
    { select = ["b", "c"], width = { 1 = 0, 24 = 2 } }
  ]

[output]  # For the edit.
type = "uint16"
)";

std::string with(std::string text, const std::string& old, const std::string& replacement) {
  REQUIRE(text.find(old) != std::string::npos);
  return text.replace(text.find(old), old.size(), replacement);
}

/// Writes recipes in each of the ways that TOML allows, with a numbered comment wherever one may stand.
class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed), newline_(one_of({"\n", "\r\n"})) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string one_of(const std::vector<std::string>& texts) { return texts[below(texts.size())]; }

  std::string recipe() {
    std::string text = one_of({"", "\xEF\xBB\xBF"}) + end_of_line();
    for (std::size_t count = 2 + below(2); count > 0; --count) text += effect();
    return below(2) == 0 ? text : text + "[output]" + newline_ + "type = 'half'";
  }

 private:
  std::string end_of_line() {
    return (below(2) == 0 ? fmt::format(" # note {}: \"[x]\" = {{,'", ++comments_) : "") + newline_;
  }
  std::string value() {
    return one_of({"1", "-2.5e-3", "true", R"("a\"#]\\")", R"('é\')", "'''x'''''", "\"\"\"a" + newline_ + "[[b]]\"\"\"",
                   "[1,2, 3]", "1979-05-27 07:32:00"});
  }
  std::string line(const std::string& key, const std::string& text) {
    return one_of({"", "  ", "\t"}) + key + one_of({"=", " = "}) + text + end_of_line() + one_of({"", "", newline_});
  }

  std::string effect() {
    std::string text = one_of({"[[effect]]", " [[ 'effect' ]]"}) + end_of_line() + line("type", value()), sections;
    if (below(2) == 0) text += line(one_of({"mix", "\"m\\u0069x\""}), value());
    const std::size_t keys = below(3), objects = below(3);
    if (keys == 0) text += line("width", "{1=" + value() + ", 9 = 2 }");
    if (keys == 1) text += line("width.1", value()) + line("width . 9", value());
    if (keys == 2) sections += "[effect.width]" + end_of_line() + line("1", value()) + line("9", value());
    if (objects == 0) text += line("objects", "[{select=" + value() + "},{ select = 2 }]");
    if (objects == 1) {
      text +=
          line("objects", "[" + end_of_line() + "{ select = 1 }" + one_of({"", end_of_line()}) + "," + end_of_line() +
                              "  { select = " + value() + " }" + one_of({"", ","}) + end_of_line() + "]");
    }
    for (int i = 0; objects == 2 && i < 2; ++i) sections += "[[effect.objects]]" + newline_ + line("select", value());
    return text + sections;
  }

  std::mt19937 random_;
  std::string newline_;
  int comments_ = 0;
};

std::multiset<std::string> comments_in(const std::string& text) {
  std::multiset<std::string> found;
  for (std::size_t at = 0; (at = text.find("# note", at)) != std::string::npos; ++at)
    found.insert(text.substr(at, text.find_first_of("\r\n", at) - at));
  return found;
}

}  // namespace

TEST_CASE("setting a value changes nothing else") {
  CHECK(edit_toml(look, {set, {"effect", first, "strength"}, 1.25}) == with(look, "0.5", "1.25"));
  CHECK(edit_toml(look, {set, {"effect", first, "offset"}, {0.5, 1}}) ==
        with(look, "Gentle.\n", "Gentle.\noffset = [0.5, 1]\n"));
  CHECK(edit_toml(look, {set, {"effect", second, "color"}, "\"é\n\x7f"}) ==
        with(look, "  ]\n", "  ]\n  color = \"\\\"é\\n\\u007f\"\n"));
  CHECK(edit_toml(look, {set, {"effect", second, "objects", first, "width"}, 3}) ==
        with(look, "#]\" }", "#]\", width = 3 }"));
  CHECK(edit_toml(look, {set, {"effect", second, "objects", second, "width", "12"}, 5}) ==
        with(look, "24 = 2", "12 = 5, 24 = 2"));
}

TEST_CASE("an effect moves and goes with its comments, and a key that has one is commented out") {
  const std::size_t rim_at = look.find("# The light"), ink_at = look.rfind("[[effect]]");
  const std::string rim = look.substr(rim_at, ink_at - rim_at),
                    ink = look.substr(ink_at, look.find("[output]") - ink_at);
  CHECK(edit_toml(look, {lift, {"effect", second}}) == with(look, rim + ink, ink + rim));
  CHECK(edit_toml(look, {erase, {"effect", first}}) == with(look, rim, ""));
  CHECK(edit_toml(look, {erase, {"effect", first, "strength"}}) == with(look, "strength", "# strength"));
  CHECK(edit_toml(look, {erase, {"effect", second, "objects", second, "select", second}}) == with(look, ", \"c\"", ""));
  CHECK(edit_toml("# Mine.\n[[effect]]\ntype = 'a'\n", {erase, {"effect", first}}) == "# Mine.\n");
}

TEST_CASE("the file's header, a heading, a closing note and a commented-out effect stay where they are") {
  const std::string a = "[[effect]]\ntype = 'a'\n# Still a's.\n", b = "# About b.\n[[effect]]\ntype = 'b'\n";
  for (const std::string loose :
       {"\n# ---- Lines ----\n\n", "\n# [[effect]]\n# type = 'c'\n\n", "# [[effect]]\n# type = 'c'\n"}) {
    const std::string text = "# Header.\n" + a + loose + b + "\n# The end.\n";
    CHECK(edit_toml(text, {erase, {"effect", first}}) ==
          "# Header.\n" + (loose[0] == '#' ? "\n" + loose : loose) + b + "\n# The end.\n");
    CHECK(edit_toml(text, {erase, {"effect", second}}) ==
          "# Header.\n" + a + loose + (loose[0] == '#' ? "\n" : "") + "# The end.\n");
    CHECK(edit_toml(text, {lift, {"effect", second}}) == "# Header.\n\n" + b + loose + a + "\n# The end.\n");
  }
  const std::string moved = edit_toml(a + "\n" + b, {lift, {"effect", second}});
  CHECK(edit_toml(moved, {lift, {"effect", second}}) == "\n" + a + "\n" + b);
}

TEST_CASE("the comments of a list stay with their entries") {
  const std::string a = "  # Above a.\n  'a',  # Beside a.\n", b = "  'b',  # Beside b.\n", c = "  'c',\n";
  const auto list = [](const std::string& entries) { return "x = [  # All.\n" + entries + "]\n"; };
  CHECK(edit_toml(list(a + b + c), {erase, {"x", first}}) == list(b + c));
  CHECK(edit_toml(list(a + b + c), {erase, {"x", second}}) == list(a + c));
  CHECK(edit_toml(list(a + b + c), {lift, {"x", second}}) == list(b + a + c));
  CHECK(edit_toml(list(b + "  'c'\n"), {lift, {"x", second}}) == list(c + "  'b'  # Beside b.\n"));
}

TEST_CASE("a colour keeps the comments of its lines when it is changed, keyed and unkeyed") {
  const std::string color = "[\n  1,  # Red.\n  0,\n  0,  # Blue.\n]", text = "[t]\nc = " + color + "\n";
  CHECK(edit_toml(text, {set, {"t", "c"}, {1, 0, 0.5}}) == with(text, "0,  # Blue", "0.5,  # Blue"));
  CHECK(edit_toml(text, {set, {"t", "c"}, "#fff"}) == "[t]\n# Red.\n# Blue.\nc = \"#fff\"\n");
  const std::string keyed = edit_toml(text, {set, {"t", "c"}, {{"1", {1, 0, 0}}}});
  CHECK(keyed == with(text, color, "{ 1 = " + color + " }"));
  CHECK(edit_toml(keyed, {set, {"t", "c"}, {1, 0, 0}}) == text);
}

TEST_CASE("a new entry is written as its fellows are") {
  CHECK(edit_toml("", {append, {"effect"}, {{"type", "ink"}}}) == "[[effect]]\ntype = \"ink\"\n");
  CHECK(edit_toml(look, {append, {"effect"}, {{"type", "glow"}}}) ==
        with(look, "[output]", "[[effect]]\ntype = \"glow\"\n\n[output]"));
  CHECK(edit_toml(look, {append, {"effect", second, "objects"}, {{"select", "d"}}}) ==
        with(look, "2 } }\n", "2 } },\n    { select = \"d\" }\n"));
}

TEST_CASE("an edit that makes no sense is refused") {
  CHECK_THROWS_AS(edit_toml(look, {lift, {"effect", first}}), Error);
  CHECK_THROWS_AS(edit_toml(look, {set, {"effect", std::size_t{2}, "mix"}, 1}), Error);
  CHECK_THROWS_AS(edit_toml(look, {set, {"version", "minor"}, 1}), Error);
  CHECK_THROWS_AS(edit_toml(look, {set, {"version"}, nullptr}), Error);
  CHECK_THROWS_AS(edit_toml("a = [", {erase, {"a"}}), Error);
}

TEST_CASE("every edit that the page makes works in every layout, and keeps the comments and the line breaks") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Writer writer(seed);
    const std::string text = writer.recipe();
    const Json before = toml_tree(text);
    const std::size_t place = writer.below(before["effect"].size()), entry = writer.below(2);
    const Json& was = before["effect"][place];
    INFO("seed ", seed, ", effect ", place, "\n", text);
    const auto after = [&](TomlEdit::Kind kind, TomlPath path, const Json& value = {}, bool keeps_comments = true) {
      path.insert(path.begin(), {"effect", place});
      const std::string result = edit_toml(text, {kind, path, value});
      if (keeps_comments) CHECK(comments_in(result) == comments_in(text));
      if (text.find('\r') != std::string::npos)
        CHECK(std::count(result.begin(), result.end(), '\r') == std::count(result.begin(), result.end(), '\n'));
      return toml_tree(result)["effect"];
    };
    CHECK(after(set, {"mix"}, 0.25)[place]["mix"] == 0.25);
    CHECK(after(set, {"width", "5"}, 7)[place]["width"].size() == 3);
    CHECK(after(set, {"width"}, 7)[place]["width"] == 7);
    CHECK(after(set, {"objects", entry, "color"}, "#fff")[place]["objects"][entry]["color"] == "#fff");
    CHECK_FALSE(after(erase, {"mix"})[place].contains("mix"));
    CHECK(after(erase, {"width", "9"})[place]["width"].size() == 1);
    CHECK(after(erase, {"objects", entry}, {}, false)[place]["objects"] == Json::array({was["objects"][1 - entry]}));
    CHECK(after(lift, {"objects", second})[place]["objects"][0] == was["objects"][1]);
    CHECK(after(append, {"objects"}, {{"select", "x"}})[place]["objects"][2]["select"] == "x");
    CHECK(after(append, {"lines"}, Json::object())[place]["lines"].size() == 1);
    CHECK(after(erase, {}, {}, false).size() == before["effect"].size() - 1);
    if (place > 0) CHECK(after(lift, {})[place - 1] == was);
  }
}

}  // namespace core_toml_edit
