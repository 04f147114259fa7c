// Writes the files that are made from the command definitions into the current folder.
#include <fmt/os.h>

#include "tools/generate/formats.h"

int main() {
  using namespace limn::generate;
  const auto write = [](const char* name, const std::string& text) {
    auto file = fmt::output_file(name);
    file.print("{}", text);
    file.close();
  };
  const Manual manual = describe_limn();
  write("limn.1", man_page(manual));
  write("reference.md", markdown(manual));
  write("limn.bash", bash_completion(manual));
  write("_limn", zsh_completion(manual));
}
