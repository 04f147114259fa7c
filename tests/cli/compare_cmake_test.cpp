#include <doctest/doctest.h>

#include "tests/support/images.h"
#include "tests/support/program.h"

namespace limn::test::cli_compare_cmake {
namespace {

/// A copy of the example project in a folder with an awkward name, and a package that finds the limn under test.
struct Project {
  Workspace work;
  const std::string source = "my project", tests = source + "/build/image-tests/";

  Project() {
    std::filesystem::copy(source_file("examples/golden-test"), work / source, std::filesystem::copy_options::recursive);
    work.write("package/limnConfig.cmake",
               "add_executable(limn::limn IMPORTED)\n"
               "set_target_properties(limn::limn PROPERTIES IMPORTED_LOCATION [=[" +
                   limn_program() +
                   "]=])\n"
                   "include([=[" +
                   source_file("cmake/LimnImageTest.cmake") + "]=])\n");
  }
  void set_tests(const std::string& calls) const {
    work.write(source + "/CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\n"
               "find_package(limn REQUIRED)\nenable_testing()\n" +
                   calls);
  }
  Outcome configure(const std::string& flags = "") const {
    return work.shell("cmake -G Ninja -S 'my project' -B 'my project/build' -Dlimn_DIR=\"$PWD/package\" " + flags);
  }
  Outcome ctest(const std::string& update = "") const {
    return work.shell("LIMN_UPDATE_REFERENCES=" + update +
                      " ctest --test-dir 'my project/build' --no-tests=error --output-on-failure");
  }
};

void expect_success(const Outcome& outcome) { REQUIRE_MESSAGE(outcome.status == 0, outcome.out, outcome.err); }

void expect_failure(const Outcome& outcome, const std::string& phrase) {
  INFO(outcome.out, outcome.err);
  CHECK(outcome.status != 0);
  CHECK((outcome.out + outcome.err).find(phrase) != std::string::npos);
}

TEST_CASE("the example's script shows a failure, its report and the update") {
  const Workspace work;
  const Outcome outcome = work.finish(work.start({source_file("examples/golden-test/run.sh"), "a demo"}));
  expect_success(outcome);
  CHECK(outcome.out.find("FAILED ball.png") < outcome.out.find("updated golden/ball.png"));
  CHECK(outcome.out.ends_with("passed ball.png: identical\n"));
  CHECK(work.list(".") == Words{"a demo"});
  CHECK(work.list("a demo") == Words{"golden", "heat", "renders", "report.html", "report.xml"});
}

TEST_CASE("an image test passes, fails with a report, and is updated only on request") {
  const Project project;
  const Workspace& work = project.work;
  const std::string golden = project.source + "/golden/ball.png", before = work.read(golden);
  expect_success(project.configure());
  expect_success(project.ctest());
  expect_success(project.configure("-DCHANGED=ON"));
  expect_failure(project.ctest("0"), "image-tests/ball/report.html");
  CHECK(work.read(project.tests + "ball/report.html").find("LIMN_UPDATE_REFERENCES=1 ctest --test-dir") !=
        std::string::npos);
  CHECK((work.read(golden) == before));
  expect_success(project.ctest("1"));
  CHECK((work.read(golden) == work.read(project.source + "/changed.png")));
  expect_success(project.ctest());
  CHECK(!work.has(project.tests + "ball/report.html"));

  project.set_tests("limn_add_image_test(NAME ball COMMAND true ACTUAL ball.png REFERENCE golden/ball.png)");
  expect_success(project.configure());
  expect_failure(project.ctest(), "ball.png: cannot be read");
  project.set_tests("limn_add_image_test(NAME ball COMMAND false ACTUAL ball.png REFERENCE golden/ball.png)");
  expect_success(project.configure());
  expect_failure(project.ctest("1"), "The command that makes the images failed");
}

TEST_CASE("an image test's arguments arrive as they were written") {
  const Project project;
  project.set_tests(R"cmake(
    limn_add_image_test(NAME "odd; name/.." ACTUAL "x; [y.png" REFERENCE "new; \"@output@x \${z}.png" CHANNELS "R,G"
      COMMAND bash -c [[cp "$0" "$1"; shift; printf '<%s>' "$@" > ../../words]] ${PROJECT_SOURCE_DIR}/changed.png <ACTUAL>
        "a;b" "" "[" "]=]" "]=" "\\" "\${x} @compare@" "\n" OFF)
    limn_add_image_test(NAME limits ACTUAL ${PROJECT_SOURCE_DIR}/changed.png REFERENCE golden/ball.png TOLERANCE 0
      ALLOW_PERCENT 50 HARD_LIMIT 0.9 MIN_PSNR -5 MIN_SSIM 0.5 MAX_FLIP 0.5 FLIP_PPD 40 FORGIVE_EDGES))cmake");
  expect_success(project.configure());
  const Outcome failed = project.ctest();
  expect_failure(failed, "1 tests failed out of 2");
  const std::size_t line = failed.out.find("LIMN_UPDATE_REFERENCES=1 ctest");
  REQUIRE(line != std::string::npos);
  const Outcome updated = project.work.shell(failed.out.substr(line, failed.out.find('\n', line) - line));
  expect_success(updated);
  CHECK(updated.out.find("100% tests passed") != std::string::npos);
  CHECK(project.work.read(project.tests + "words") == "<a;b><><[><]=]><]=><\\><${x} @compare@><\n><OFF>");
  CHECK(project.work.has(project.source + "/new; \"@output@x ${z}.png"));
}

TEST_CASE("FORGIVE_EDGES and EXPAND_CHANNELS reach the comparison") {
  const Project project;
  const auto step = [](int at) { return [=](int x, int) { return x < at ? 0.0f : 1.0f; }; };
  save(project.work / project.source / "a.exr", {{{0, 0, 8, 2}, rgba({step(4), step(4), step(4)})}});
  save(project.work / project.source / "b.exr", {{{0, 0, 8, 2}, {{"Y", step(5)}}}});
  project.set_tests(R"cmake(
    limn_add_image_test(NAME both COMMAND cp ${PROJECT_SOURCE_DIR}/a.exr <ACTUAL> FORGIVE_EDGES ACTUAL a.exr
      REFERENCE b.exr EXPAND_CHANNELS))cmake");
  expect_success(project.configure());
  expect_success(project.ctest());
}

TEST_CASE("a wrong call of limn_add_image_test stops the configuration") {
  const Project project;
  for (const auto& [arguments, phrase] : {std::pair{"ACTUAL a.png", "REFERENCE needs a value"},
                                          {"ACTUAL a.png REFERENCE b.png TOLERENCE 0.1", "'TOLERENCE'"},
                                          {"ACTUAL a.png REFERENCE b.png MAX_FLIP", "MAX_FLIP needs a value"},
                                          {"ACTUAL a.png REFERENCE b.png FORGIVE_EDGES OFF", "'OFF'"},
                                          {"ACTUAL ../a.png REFERENCE b.png COMMAND true", "with COMMAND"}}) {
    project.set_tests(std::string("limn_add_image_test(NAME t ") + arguments + ")");
    expect_failure(project.configure(), phrase);
  }
}

}  // namespace
}  // namespace limn::test::cli_compare_cmake
