#include "core/io/general_route.h"
#include "tests/cli/pass_files.h"

namespace cli_inspect {

using namespace limn;
using namespace limn::test;
using nlohmann::json;

namespace {

struct Render : Workspace {
  Render() {
    TestPart part = cryptomatte_part("CryptoObject", {"Floor", "12", "tail "});
    part.display = {0, 0, 20, 10};
    part.channels.push_back({"Z", [](int x, int) { return x < 4 ? static_cast<float>(x + 2) : 1e10f; }});
    part.channels.push_back({"id", [](int x, int) { return x < 4 ? 7.0f : 0; }});
    part.channels.push_back({"other.mask", constant(1)});
    save(*this / "a.exr", {part});
  }
};

}  // namespace

TEST_CASE_FIXTURE(Render, "the JSON report has the passes, their ranges and the objects") {
  const json report = inspect(*this, {"a.exr"});
  CHECK(report["width"] == 20);
  CHECK(report["height"] == 10);
  CHECK(report["data_window"] == json::parse(R"({"x": 0, "y": 0, "width": 16, "height": 8})"));
  CHECK(report["passes"]["depth"] == json::parse(R"({"part": 0, "channels": ["Z"], "layer": "Z", "file": "a.exr",
      "type": "float", "min": 2, "max": 5, "background_pixels": 96, "precision": "float"})"));
  CHECK(report["passes"]["beauty"]["layer"] == "RGBA");
  CHECK_FALSE(report["passes"].contains("normal"));
  CHECK_FALSE(report.contains("camera"));
  CHECK(report["masks"][0]["layer"] == "other.mask");
  CHECK(report["cryptomattes"] == json::parse(R"([{"name": "CryptoObject", "file": "a.exr", "ranks": 4,
      "manifest_names": 3, "usable": true}])"));
  CHECK(report["objects"] == json::parse(R"([{"name": "12", "cryptomatte": "CryptoObject", "pixels": 16},
      {"name": "Floor", "cryptomatte": "CryptoObject", "pixels": 14},
      {"name": "tail ", "cryptomatte": "CryptoObject", "pixels": 16},
      {"index": 0, "pixels": 96}, {"index": 7, "pixels": 32}])"));
}

TEST_CASE_FIXTURE(Render, "an effect runs exactly when the report says that it can") {
  const json effects = inspect(*this, {"a.exr"})["effects"];
  CHECK(effects.size() == 12);
  CHECK(effects["glass"]["reason"].get<std::string>().find("--normal") != std::string::npos);
  for (const auto& effect : effects.items()) {
    const Words more = effect.key() == "over" ? Words{"--behind", "0,0,0"} : Words();
    const int status = limn(Words{effect.key(), "a.exr", "--select", "Floor", "-o", "b.exr"} + more).status;
    CHECK_MESSAGE(effect.value()["can_run"] == (status == 0), effect.key());
  }
}

TEST_CASE_FIXTURE(Render, "the text lists objects as --select takes them") {
  const Outcome outcome = ok({"inspect", "a.exr"});
  for (const char* phrase : {"a.exr: 20x10, data 16x8 at 0,0", "Z (float, 2.0 to 5.0)", "14.0  Floor\n",
                             "16.0  name:12\n", "'tail '", "not glass"})
    CHECK_MESSAGE(outcome.out.find(phrase) != std::string::npos, phrase);
  CHECK(outcome.err.empty());
}

TEST_CASE_FIXTURE(Render, "the sheet has a labelled tile for each pass and object") {
  ok({"inspect", "a.exr", "--sheet", "out/sheet.png"});
  const Image sheet = load(*this / "out/sheet.png");
  constexpr int step_x = 368, step_y = 214, gap = 8;  // Four passes, three objects with Floor last, and the reading.
  CHECK(sheet.layout.data == Box{0, 0, 4 * step_x + gap, 3 * step_y + gap});
  CHECK(sheet("G", 3 * step_x + gap + 5, step_y + 20) == 1);  // All is visible,
  CHECK(sheet("G", gap + 5, 2 * step_y + 20) == 0);           // and sharp.
  CHECK(sheet("G", step_x + gap + 5, 20) == 1);               // The nearest depth.
  CHECK(sheet("R", 2 * step_x + gap + 5, step_y + 20) == 1);
  CHECK(sheet("R", 2 * step_x + gap + 100, step_y + 20) < 0.5);
  float brightest = 0;
  for (int i = 0; i < 100 * 20; ++i) brightest = std::max(brightest, sheet("R", gap + i % 100, gap + 182 + i / 100));
  CHECK(brightest > 0.9);
  fails({"inspect", "a.exr", "--sheet", "sheet.gif"}, 2, {"--sheet", ".png"});
}

TEST_CASE("a label keeps its accented letters legible, and the end of a long path") {
  const auto drawn = [](const std::string& text) { return io::general_route().draw_text(text, 120, 24); };
  CHECK(drawn("Würfel") == drawn("Wurfel"));
  CHECK(drawn("/a/very/long/path/to/object/1") != drawn("/a/very/long/path/to/object/2"));
}

TEST_CASE("a real render needs no flags") {
  const Workspace work;
  const json report = inspect(work, {source_file("examples/renders/stage.####.exr")});
  CHECK(report["view_layer"] == "ViewLayer");
  CHECK(report["passes"]["normal"]["space"] == "world");
  CHECK(report["camera"]["source"] == "estimated");
  for (const json& effect : report["effects"]) CHECK(effect["can_run"] == true);
}

TEST_CASE("the text lists the largest objects and counts the rest") {
  const Workspace work;
  save(work / "a.exr",
       {{small_frame, {{"id", [](int x, int y) { return static_cast<float>(y < 4 ? x + 16 * y : 99); }}}}});
  const std::string brief = work.ok({"inspect", "a.exr"}).out;
  CHECK(brief.find("64.0  99\n  and 45 more") != std::string::npos);
  CHECK(brief.find("1.0  63\n") == std::string::npos);
  CHECK(work.ok({"inspect", "a.exr", "--all"}).out.find("1.0  63\n") != std::string::npos);
  CHECK(inspect(work, {"a.exr"})["objects"].size() == 65);
}

TEST_CASE("the sheet has tiles for materials too") {
  const Workspace work;
  TestPart part = cryptomatte_part("CryptoObject", {"Floor"});
  add_cryptomatte(part, "CryptoMaterial", {"Wood", "Paint"});
  save(work / "a.exr", {part});
  work.ok({"inspect", "a.exr", "--sheet", "sheet.png"});
  const Image sheet = load(work / "sheet.png");  // Three passes and an object, then two materials.
  REQUIRE(sheet.layout.data.height() == 2 * 214 + 8);
  CHECK(sheet("R", 8 + 5, 214 + 20) + sheet("R", 368 + 8 + 5, 214 + 20) == doctest::Approx(1.3).epsilon(0.1));
}

}  // namespace cli_inspect
