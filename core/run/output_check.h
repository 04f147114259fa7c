#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "system/files.h"

/// What is asked of a run's outputs before anything is written.
namespace limn {

/// Throws a file Error for the first output that is read-only, or whose folder could not take it. Makes and writes
/// nothing.
void check_writable(std::span<const std::filesystem::path> outputs);

/// Keeps an output from costing the user a file that no second run could make again. Its errors are usage Errors that
/// end with `advice`.
class OverwriteGuard {
 public:
  OverwriteGuard(const std::vector<std::filesystem::path>& images, std::string advice);

  /// Whether `output` is, under any name, one of the images or another file that the process has read.
  bool is_input(const std::filesystem::path& output) const;
  /// Throws if it is.
  void check_not_input(const std::filesystem::path& output) const;
  /// Throws if a file at `output` holds a pass that the new file will lack. The new one keeps the passes of
  /// `passes_from`, if that is given. Elements, of any effect or of the named `steps`, are no passes.
  void check_no_pass_lost(const std::filesystem::path& output, const std::filesystem::path& passes_from = {},
                          const std::vector<std::string>& steps = {}) const;
  /// Both, for an output that is only a picture.
  void check(const std::filesystem::path& output) const;

 private:
  std::set<system::FileIdentity> images_;
  std::string advice_;
};

}  // namespace limn
