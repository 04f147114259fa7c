// Runs each `sh` block of the manual, page by page, in a folder that holds a copy of examples/.
#include <doctest/doctest.h>

#include "tests/support/shader.h"

namespace cli_docs {

using namespace limn::test;

TEST_CASE("the commands that the docs show work") {
  Words pages{"README.md", "examples/README.md"};
  for (const std::string& name : Workspace().list(source_file("docs"))) {
    if (name.ends_with(".md")) pages.push_back("docs/" + name);
  }
  int blocks = 0;
  for (const std::string& page : pages) {
    const Workspace work;
    std::filesystem::copy(source_file("examples"), work / "examples", std::filesystem::copy_options::recursive);
    const std::string text = work.read(source_file(page)), opening = "```sh\n";
    for (std::size_t start = text.find(opening); start != std::string::npos; start = text.find(opening, start)) {
      start += opening.size();
      const std::string script = text.substr(start, text.find("```", start) - start);
      if (script.find("/usr/share/blender") != std::string::npos && !std::filesystem::exists("/usr/share/blender")) {
        MESSAGE("Skipped, as Debian's blender-data is not installed:\n", script);
        continue;
      }
      if (script.find("examples/shader/") != std::string::npos && !has_shader_module()) {
        MESSAGE("Skipped, as the shader module was not built:\n", script);
        continue;
      }
      if (script.find("oiiotool") != std::string::npos && lacks_oiiotool()) continue;
      const Outcome outcome = work.shell(script);
      CHECK_MESSAGE(outcome.status == 0, page, ":\n", script, outcome.err);
      ++blocks;
    }
  }
  CHECK(blocks > 10);
}

}  // namespace cli_docs
