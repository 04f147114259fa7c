#include <doctest/doctest.h>

#include "core/compare/comparison.h"
#include "core/compare/html_report.h"
#include "tests/support/images.h"
#include "tests/support/program.h"

namespace limn::test::cli_compare_report {
namespace {

const std::string awkward_name = "<img src=x onerror=\"a()\"><!--]]>&amp;'\x01\n\xff\xef\xbf\xbf\u00fc.";
const std::string awkward_layer = "</script><b>";

/// Frames 1 to 4 in the folders a and b: 1 and 3 pass, 2 is a little wrong, and 4 is very wrong at 50,10.
void make_shot(const Workspace& work) {
  const std::array errors{0.0f, 0.25f, 0.0f, 1.0f};
  for (int frame = 1; frame <= 4; ++frame) {
    for (const std::string side : {"a/", "b/"}) {
      const auto red = [&](int x, int y) { return side == "a/" && x == 50 && y == 10 ? errors[frame - 1] : 0; };
      save(work / (side + awkward_name + std::to_string(frame) + ".exr"),
           {{{0, 0, 64, 48}, rgba({red, constant(0), constant(0)}, SampleType::half, awkward_layer + ".")}});
    }
  }
}

int occurrences(const std::string& text, const std::string& phrase) {
  int count = 0;
  for (std::size_t at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + 1)) ++count;
  return count;
}

TEST_CASE("JUnit and JSON stay well-formed, and keep what they can of any name") {
  const Workspace work;
  make_shot(work);
  work.write("a/broken.exr", "");
  const Outcome outcome = work.limn({"compare", "a", "b", "--junit", "r.xml", "--json"});
  CHECK(outcome.status == 3);
  work.write("r.json", outcome.out);
  work.write("check.py", R"py(
import json, xml.etree.ElementTree as tree
suite = tree.parse("r.xml").find("testsuite")
assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["5", "2", "1"]
assert suite[1].get("name") == "<img src=x onerror=\"a()\"><!--]]>&amp;'\ufffd\n\ufffd\ufffd\u00fc.2.exr"
assert "50,10 in channel </script><b>.R" in suite[1].find("failure").get("message")
assert suite[0].find("failure") is None and "broken.exr" in suite[4].find("error").get("message")
lines = [json.loads(line) for line in open("r.json")]
assert [line["status"] for line in lines] == ["passed", "failed", "passed", "failed", "error"]
assert lines[1]["actual"] == "a/<img src=x onerror=\"a()\"><!--]]>&amp;'\x01\n\ufffd\uffff\u00fc.2.exr"
)py");
  const Outcome python = work.shell("python3 check.py");
  CHECK_MESSAGE(python.status == 0, python.err);
  CHECK(occurrences(work.limn({"compare", "a", "b"}).out, "\n") == 3);
}

TEST_CASE("JUnit cases are classed by their reference's folder") {
  const Workspace work;
  for (const char* name : {"a/top.exr", "a/v1.2/lit/deep.exr"}) save(work / name, {{{0, 0, 1, 1}, {{"Y", noise(1)}}}});
  CHECK(work.limn({"compare", "a", work / "golden", "--junit", "r.xml"}).status == 1);
  CHECK(occurrences(work.read("r.xml"), R"(classname="golden" name="top.exr")") == 1);
  CHECK(occurrences(work.read("r.xml"), R"(classname="golden.v1_2.lit" name="v1.2/lit/deep.exr")") == 1);
}

TEST_CASE("a report's pictures keep to a budget, which goes first to where a fault begins, and crops the rest") {
  const Workspace work;
  make_shot(work);
  Warnings warnings([](const std::string&) {});
  std::vector<compare::Result> results;
  for (const std::string& name : work.list("a"))
    results.push_back(compare::compare_pair({name, work / "a" / name, work / "b" / name}, {}, warnings).result);
  const std::string html =
      compare::html_report_data("", results, {}, {}, {.lossless_bytes = 1, .pairs = 2, .reduced_side = 20});
  const std::size_t data = html.find(R"({"title":)");
  const Json pairs = Json::parse(html.substr(data, html.find("</script>", data) - data))["pairs"];
  CHECK(pairs[1]["pictures"]["reduction"] == 1);
  CHECK(pairs[1]["pictures"]["layers"][0]["actual"].contains("samples"));
  CHECK(pairs[3]["pictures"]["reduction"] == 4);
  CHECK(pairs[3]["pictures"]["crop"]["layers"].front()["actual"].contains("samples"));
  CHECK(pairs[3]["pictures"]["heat"].get<std::string>().starts_with("data:image/jpeg"));
  CHECK(occurrences(html, R"("pictures":)") == 2);
  CHECK(pairs[1]["begins"] == "failure");

  const auto worst_within = [&](const compare::PictureBudget& budget) {
    return Json::parse(compare::html_report_data("", results, {}, {}, budget))["pairs"][3];
  };
  CHECK(worst_within({.pairs = 0})["pictures"]["crop"]["box"] ==
        Json{{"x", 26}, {"y", 0}, {"width", 38}, {"height", 34}});
  const Json left_out = worst_within({.pairs = 0, .crop_bytes = 0});
  CHECK_FALSE(left_out.contains("pictures"));
  CHECK(left_out["alone"].get<std::string>().ends_with(" --html pair.html"));
}

}  // namespace
}  // namespace limn::test::cli_compare_report
