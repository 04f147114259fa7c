#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "core/shader/backend.h"

namespace limn::shader {

/// One of limn's own stand-ins for Unity's include files, by its path in core/shader/stand_ins.
Text stand_in(std::string_view name);
bool is_stand_in(const Text& text);

/// The files of one shader. Each is read once, so that every pass and frame of a run has the same text. Failures are
/// usage Errors.
class SourceFiles {
 public:
  explicit SourceFiles(std::filesystem::path shader) : shader_(std::move(shader)) {}

  Text read(const std::filesystem::path& path);
  /// What `#include "name"` means in the file `from`: a file beside that or the shader, a stand-in, or a file of the
  /// Unity project or package that the shader is in.
  Text include(std::string name, const std::string& from);
  /// The other .shader files in the shader's folder.
  std::vector<std::filesystem::path> neighbours() const;

  /// Whether any file that has been asked for, even in vain, would now read otherwise.
  bool have_changed() const;

 private:
  bool exists(const std::filesystem::path& path);
  std::optional<std::filesystem::path> in_project(const std::string& name);

  std::filesystem::path shader_;
  std::map<std::filesystem::path, std::optional<std::string>> bytes_;
};

}  // namespace limn::shader
