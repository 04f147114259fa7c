#include "tests/support/program.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "system/process.h"

namespace limn::test {
namespace fs = std::filesystem;
namespace {

/// Where each running process's output goes, less ".out" or ".err".
std::map<pid_t, std::string> logs;

std::string contents(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  REQUIRE_MESSAGE(file.good(), "cannot read ", path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

fs::path program_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string source_file(const std::string& relative) { return LIMN_SOURCE_DIR "/" + relative; }

std::string limn_program() { return program_folder() / "limn"; }

Workspace::Workspace() {
  std::string name = fs::temp_directory_path() / "limn-test-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  root_ = name;
  folder_ = root_ / "work";
  fs::create_directory(folder_);
  [[maybe_unused]] static const int on_path =
      setenv("PATH", (program_folder().string() + ":" + getenv("PATH")).c_str(), 1);
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Workspace::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

std::string Workspace::read(const std::string& name) const { return contents(folder_ / name); }

bool Workspace::has(const std::string& name) const { return fs::exists(folder_ / name); }

Words Workspace::list(const std::string& folder) const {
  Words names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_ / folder, absent)) names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

bool lacks_oiiotool() {
  static const bool lacks = limn::system::run_process({"sh", "-c", "command -v oiiotool"}).status != 0;
  return lacks;
}

pid_t Workspace::start(const Words& command) const {
  static int started = 0;
  const std::string log = root_ / std::to_string(++started);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, (log + ".out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (log + ".err").c_str(), O_WRONLY | O_CREAT, 0600);
  const Words in_folder = Words{"env", "-C", folder_} + command;  // posix_spawn of glibc 2.28 cannot change folder.
  std::vector<char*> arguments;
  for (const std::string& word : in_folder) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  pid_t process = 0;
  const int error = posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  REQUIRE_MESSAGE(error == 0, "cannot start ", command[0]);
  logs[process] = log;
  return process;
}

Outcome Workspace::finish(pid_t process) const {
  int status = 0;
  REQUIRE(waitpid(process, &status, 0) == process);
  const fs::path log = root_ / logs.at(process);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), contents(log.string() + ".out"),
          contents(log.string() + ".err")};
}

Outcome Workspace::limn(const Words& arguments) const { return finish(start(Words{limn_program()} + arguments)); }

Outcome Workspace::ok(const Words& arguments) const {
  Outcome outcome = limn(arguments);
  REQUIRE_MESSAGE(outcome.status == 0, fmt::format("limn {}: {}", fmt::join(arguments, " "), outcome.err));
  return outcome;
}

void Workspace::fails(const Words& arguments, int status, const Words& phrases) const {
  const Outcome outcome = limn(arguments);
  INFO(fmt::format("limn {}: {}", fmt::join(arguments, " "), outcome.err));
  CHECK(outcome.status == status);
  CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
  for (const std::string& phrase : phrases) CHECK_MESSAGE(outcome.says(phrase), phrase);
}

Outcome Workspace::shell(const std::string& script) const {
  return finish(start({"bash", "-euo", "pipefail", "-c", script}));
}

}  // namespace limn::test
