#include <doctest/doctest.h>

#include "tests/support/program.h"
#include "tests/support/scene.h"

namespace cli_recipes {

using namespace limn::test;

namespace {

const std::string stage = source_file("examples/renders/stage.0001.exr");

Image run(const Workspace& work, const std::string& recipe, const std::string& input, const Words& more = {}) {
  work.write("look.toml", recipe);
  work.ok(Words{"run", "look.toml", input, "-o", "out.exr"} + more);
  return load(work / "out.exr");
}

/// Two discs, of index 1 and 2, on black.
void save_discs(const Workspace& work) {
  const Formula id = [](int x, int y) {
    return disc(25, 25, 10)(x, y) > 0.5f ? 1.0f : disc(75, 25, 10)(x, y) > 0.5f ? 2.0f : 0.0f;
  };
  save(work / "discs.exr", {{{0, 0, 100, 50}, {{"Y", constant(0)}, {"id", id}}}});
}

}  // namespace

TEST_CASE("a recipe gives the pixels of the same commands chained through float files") {
  const Workspace work;
  const std::vector<Words> commands{{"glow", "--select", "Ring", "--color", "#ffb050"},
                                    {"glass", "--select", "Pane"},
                                    {"rim", "--select", "1"},
                                    {"ink", "--mix", "0.5"},
                                    {"sobel"}};
  std::string input = stage;
  for (const Words& command : commands) {
    work.ok(command + Words{input, "--type", "float", "--keep-passes", "-o", command[0] + ".exr"});
    input = command[0] + ".exr";
  }
  const Image stacked = run(work, R"([output]
type = "float"
keep-passes = true
[[effect]]
type = "glow"
select = ["Ring"]
color = "#ffb050"
[[effect]]
type = "glass"
select = "Pane"
[[effect]]
type = "rim"
select = 1
[[effect]]
type = "ink"
mix = 0.5
[[effect]]
type = "sobel")",
                            stage);
  CHECK(largest_difference(stacked, load(work / input)) == 0);
}

TEST_CASE("objects inherit the effect's keys, differ in theirs, and the last match wins") {
  const Workspace work;
  save_discs(work);
  const Image bands = run(work, R"([[effect]]
type = "outline"
color = [1, 0, 0]
width = 6
objects = [{ select = "1-2", color = [0, 0, 1] }, { select = 2, width = 2 }])",
                          "discs.exr");
  CHECK(bands("B", 25, 10) == 1);
  CHECK(bands("R", 75, 14) == 1);
  CHECK(bands("R", 75, 10) + bands("B", 75, 10) + bands("B", 75, 14) == 0);

  const Image glows = run(work, R"([[effect]]
type = "glow"
iterations = 0
select = "*"
color = [1, 0, 0]
objects = [{ select = 2, scale = 2, color = [0, 1, 0] }])",
                          "discs.exr");
  CHECK(glows.sum("G") == doctest::Approx(4 * glows.sum("R")).epsilon(0.01));

  const Image lines = run(work,
                          "[[effect]]\ntype = 'ink'\nobjects = [{ select = 1, color = [1, 0, 0] }, { select = 2, width "
                          "= 6, color = [0, 1, 0] }]",
                          "discs.exr");
  CHECK(lines.sum("G") == doctest::Approx(3 * lines.sum("R")).epsilon(0.02));
}

TEST_CASE("--set and flags override the recipe") {
  const Workspace work;
  save_discs(work);
  const std::string recipe =
      "[output]\ntype = 'half'\n[[effect]]\ntype = 'outline'\nselect = 1\ncolor = [1, 1, 1]\n[[effect]]\ntype = "
      "'outline'\nname = 'v1.2'\nselect = 1\nmix = 0\n";
  const Image out = run(
      work, recipe, "discs.exr",
      {"--set", "outline.select=2", "--set", "outline.color=[0.5, 0, 0]", "--set", "v1.2.width=9", "--type", "float"});
  CHECK(out("R", 75, 13) == 0.5f);
  CHECK(out("R", 25, 13) == 0);
  CHECK(out.layout.channels[0].type == SampleType::float32);

  const Words files{"run", "look.toml", "discs.exr", "-o", "no.exr", "--set"};
  work.fails(files + Words{"outlin.width=1"}, 2, {"outline, v1.2"});
  work.fails(files + Words{"outline.widht=1"}, 2, {"'width'"});
  work.fails(files + Words{"outline.width=-1"}, 2, {"--set outline.width"});
  work.fails(files + Words{"width=1"}, 2, {"NAME.KEY=VALUE"});
  work.write("look.toml", "[[effect]]\ntype = 'blur'\n[[effect]]\ntype = 'blur'\n");
  work.fails(files + Words{"blur.sigma=1"}, 2, {"2 effects", "name"});
}

TEST_CASE("a wrong recipe is reported with its file, line and nearest name, before any frame is touched") {
  const Workspace work;
  const std::vector<std::pair<std::string, Words>> cases{
      {"[[effect]]\ntype = 'glow'\nselect = 1\nstrenght = 2", {"look.toml:4", "'strength'"}},
      {"[[effect]]\ntype = 'glwo'", {"look.toml:2", "'glow'"}},
      {"[[effect]]\ntype = 'sobel'\nedge_only = 1", {"look.toml:3", "'edge-only'"}},
      {"[[effect]]\ntype = 'blur'\n\nsigma = nan", {"look.toml:4", "sigma"}},
      {"[[effect]]\ntype = 'blur'\niterations = 1.5", {"look.toml:3", "whole"}},
      {"[[effect]]\ntype = 'blur'\nisolate = 'yes'", {"look.toml:3", "true"}},
      {"[[effect]]\ntype = 'ink'\ncolor = [1, 0]", {"look.toml:3", "colour"}},
      {"[[effect]]\ntype = 'rim'", {"look.toml:1", "select"}},
      {"[[effect]]\nsigma = 1", {"look.toml:1", "type"}},
      {"[[effect]]\ntype = 'glow'\nobjects = [\n{ select = 1, colour = '#fff' }]", {"look.toml:4", "'color'"}},
      {"[[effect]]\ntype = 'glow'\nobjects = [{ select = 1, spread = 2 }]", {"look.toml:3", "cannot differ"}},
      {"[[effect]]\ntype = 'glow'\nobjects = [{ scale = 2 }]", {"look.toml:3", "select"}},
      {"[effect]\ntype = 'blur'", {"look.toml:1", "[[effect]]"}},
      {"[[effects]]\ntype = 'blur'", {"look.toml:1", "'effect'"}},
      {"[passes]\ndepth-type = 'radial'\n[[effect]]\ntype = 'blur'", {"look.toml:2", "planar, ray, inverse"}},
      {"[passes]\ndepth = \"passes\\new.exr\"\n[[effect]]\ntype = 'blur'", {"look.toml:2", "single quotes"}},
      {"version = 2\n[[effect]]\ntype = 'blur'", {"look.toml:1", "later limn"}},
      {"[[effect]]\ntype = blur", {"look.toml:2"}},
      {std::string("\xff\xfe[\0[\0", 6), {"UTF-8"}},
      {"# nothing", {"no [[effect]]"}},
      {std::string(2 << 20, '#'), {"limit"}}};
  for (const auto& [recipe, phrases] : cases) {
    work.write("look.toml", recipe);
    work.fails({"run", "look.toml", "absent.exr", "-o", "out/a.exr"}, 2, phrases);
  }
  work.fails({"run", "absent.toml", stage, "-o", "out/a.exr"}, 2, {"absent.toml"});
  CHECK_FALSE(work.has("out"));
}

TEST_CASE("paths are relative to the recipe, and one saved on Windows reads the same") {
  const Workspace work;
  save_discs(work);
  work.ok({"matte", "discs.exr", "--select", "2", "-o", "looks/mattes/two.exr"});
  const std::string recipe = "# Würfel\n[[effect]]\ntype = \"glow\"\ncolor = \"#ffb050\"\nmask = 'mattes/two.exr:Y'\n";
  work.write("looks/unix.toml", recipe);
  std::string windows = "\xef\xbb\xbf";
  for (const char c : recipe) windows += c == '\n' ? "\r\n" : c == '/' ? "\\" : std::string(1, c);
  work.write("looks/windows.toml", windows);
  work.ok({"glow", "discs.exr", "--select", "2", "--color", "#ffb050", "-o", "flags.exr"});
  for (const char* name : {"looks/unix.toml", "looks/windows.toml"}) {
    work.ok({"run", name, "discs.exr", "-o", "out.exr"});
    CHECK((work.read("out.exr") == work.read("flags.exr")));
  }
}

TEST_CASE("every shipped look runs, and changes the picture") {
  const Workspace work;
  const Image input = run(work, "[[effect]]\ntype = 'blur'\nmix = 0", stage);
  const Words looks = work.list(source_file("examples/looks"));
  REQUIRE(looks.size() >= 4);
  for (const std::string& look : looks) {
    if (!look.ends_with(".toml")) continue;  // The looks for any render are pinned, and tried with ink's styles.
    CHECK(work.ok({"run", source_file("examples/looks/" + look), stage, "-o", "out.exr"}).err.empty());
    CHECK_MESSAGE(largest_difference(load(work / "out.exr"), input) > 0.1, look);
  }
}

TEST_CASE("every key of recipe version 1 still opens, and draws what it drew") {
  const Workspace work;
  const std::string data = source_file("tests/data/recipe-version-1");
  const auto check = [&](const Words& changes, const std::string& reference) {
    work.ok(Words{"run", data + ".toml", data + ".exr", "-o", "out.exr", "--set", "ink.isolate=false"} + changes);
    const Outcome outcome = work.limn({"compare", "out.exr", data + reference, "--tolerance", "0.002"});
    CHECK_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
  };
  // Drawn by version 1.1.0. Its lines, and its glow at the frame's border, have since been corrected, so they have a
  // picture of their own.
  check({"--set", "ink.mix=0", "--set", "outline.mix=0", "--set", "taps.mix=0"}, "-no-lines.exr");
  check({}, "-whole.exr");
  work.ok({"run", data + ".toml", data + ".exr", "-o", "out.exr"});
  CHECK(load(work / "out.exr").sum("A") > 0);
}

TEST_CASE("--set replaces a source, which is then not looked for") {
  const Workspace work;
  save_discs(work);
  save(work / "mask.exr", {{{0, 0, 100, 50}, {{"Y", disc(25, 25, 10)}}}});
  const Image given = run(work, "[[effect]]\ntype = 'rim'\nmask = 'mask.exr'", "discs.exr");
  const Image set =
      run(work, "[[effect]]\ntype = 'rim'\nmask = 'gone.####.exr'", "discs.exr", {"--set", "rim.mask=mask.exr"});
  CHECK(largest_difference(given, set) == 0);
  const Image of_entry = run(work, "[[effect]]\ntype = 'rim'\nobjects = [{ mask = 'gone.####.exr' }]", "discs.exr",
                             {"--set", "rim.objects.1.mask=mask.exr"});
  CHECK(largest_difference(given, of_entry) == 0);
}

TEST_CASE("--set reaches entries of objects and lines") {
  const Workspace work;
  const auto glow = [](const std::string& second) {
    return "[[effect]]\ntype = 'glow'\nobjects = [{ select = 'Ring', color = [1, 0, 0] }, { select = 'Lamp', color = " +
           second + " }]";
  };
  const Image green = run(work, glow("[0, 1, 0]"), stage);
  for (const std::string change :
       {"glow.objects.2.color=0,1,0", "glow.objects.Lamp.color=[0, 1, 0]",
        "glow.objects=[{ select = 'Ring', color = '#f00' }, { select = 'Lamp', color = '#0f0' }]"})
    CHECK_MESSAGE(largest_difference(green, run(work, glow("[0, 0, 1]"), stage, {"--set", change})) < 1e-3, change);
  work.fails({"run", "look.toml", stage, "-o", "x.exr", "--set", "glow.objects.3.color=0,1,0"}, 2,
             {"no entry 3", "has 2"});
  work.fails({"run", "look.toml", stage, "-o", "x.exr", "--set", "glow.objects.Orb.color=0,1,0"}, 2, {"'Orb'"});

  save_discs(work);
  const auto ink = [](const std::string& width) {
    return "[[effect]]\ntype = 'ink'\nisolate = true\nlines = [{ sources = 'objects', width = " + width + " }]";
  };
  const Image wide = run(work, ink("5"), "discs.exr");
  CHECK(largest_difference(wide, run(work, ink("1"), "discs.exr", {"--set", "ink.lines.1.width=5"})) == 0);
  CHECK(largest_difference(wide, run(work, ink("1"), "discs.exr")) > 0.9);
}

TEST_CASE("a colour in levels of 0 to 255 keeps its meaning, with a warning") {
  const Workspace work;
  save_discs(work);
  const Words outline{"outline", "discs.exr", "--select", "1", "--type", "float", "-o", "out.exr", "--color"};
  CHECK(work.ok(outline + Words{"255,128,0"}).says("'#ff8000'"));
  CHECK(load(work / "out.exr")("R", 25, 13) == 255);
  CHECK(work.ok(outline + Words{"4,2,1"}).err.empty());
  work.fails(outline + Words{"255,128,0,128"}, 2, {"'#ff800080'"});
  work.write("look.toml", "[[effect]]\ntype = 'glow'\nobjects = [{ select = 1, color = [0, 64, 255] }]");
  CHECK(work.ok({"run", "look.toml", "discs.exr", "-o", "out.exr"}).says("look.toml:3: color: 0,64,255"));
}

TEST_CASE("a shader-exact step leaves the other steps' alpha alone") {
  const Workspace work;
  save(work / "soft.png",
       {{{0, 0, 50, 50}, rgba({constant(0.8f), constant(0.8f), constant(0.8f), constant(0.5f)}, SampleType::uint8)}});
  save(work / "mask.exr", {{{0, 0, 50, 50}, {{"Y", disc(25, 25, 10)}}}});
  const std::string plain = "[[effect]]\ntype = 'outline'\nmask = 'mask.exr'\nwidth = 8\ncolor = '1,0,0,0.5'\n";
  const std::string exact = "[[effect]]\ntype = 'sobel'\nshader-exact = true\nmix = 0\n";
  const auto png = [&](const std::string& recipe) {
    work.write("look.toml", recipe);
    work.ok({"run", "look.toml", "soft.png", "-o", "out.png"});
    return load(work / "out.png");
  };
  const Image alone = png(plain);
  CHECK(largest_difference(alone, png(plain + exact)) < 1.5 / 255);
  CHECK(largest_difference(alone, png(exact + plain)) < 1.5 / 255);
}

}  // namespace cli_recipes
