#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace limn::test {

using Words = std::vector<std::string>;
Words operator+(Words first, const Words& second);

/// A file in the source tree.
std::string source_file(const std::string& relative);
/// The limn that was built beside the tests.
std::string limn_program();
/// Whether oiiotool is missing, as it is on the conda route. The cases that need it are then skipped, and
/// tools/test.sh says so.
bool lacks_oiiotool();

struct Outcome {
  int status = -1;  ///< 128 plus the signal, if one ended it.
  std::string out, err;

  bool says(const std::string& text) const { return err.find(text) != std::string::npos; }
};

/// A temporary folder to run programs in. Relative names are inside it.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_ / name; }
  void write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;
  bool has(const std::string& name) const;
  /// Sorted, hidden files included.
  Words list(const std::string& folder) const;

  /// Starts a program with limn on its PATH. Its output is collected by finish().
  pid_t start(const Words& command) const;
  Outcome finish(pid_t process) const;
  Outcome limn(const Words& arguments) const;
  /// Runs limn, and stops the test unless it succeeds.
  Outcome ok(const Words& arguments) const;
  /// Runs limn, and checks that it fails with that status and one line that holds each of the phrases.
  void fails(const Words& arguments, int status, const Words& phrases) const;
  Outcome shell(const std::string& script) const;

 private:
  std::filesystem::path root_, folder_;
};

}  // namespace limn::test
