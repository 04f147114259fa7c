#pragma once

#include <mutex>

#include "core/shader/pragmas.h"
#include "core/shader/shaderlab.h"
#include "core/shader/source_files.h"

namespace limn::shader {

/// Loads the module on first use. Throws a usage Error that says what to install.
Backend& backend();

/// Whose conventions a shader is given, as Unity's differ by platform.
enum class Api {
  direct3d,  ///< Depth is 1 at the near plane, and y points down in clip space.
  opengl,
};

/// What picks one of the programs that a pass can be compiled to.
struct Variant {
  std::set<std::string> keywords;  ///< Those that the pass lacks do not matter.
  Api api = Api::direct3d;
};

/// One variant of a pass.
struct Compiled {
  /// For linear colour, and for sRGB. They differ only if the code asks UNITY_COLORSPACE_GAMMA.
  std::array<std::shared_ptr<const Program>, 2> programs;
  /// Its vertex function expects positions in clip space, as that of a Post Processing Stack effect does.
  bool expects_triangle = false;
};

/// A shader file, which is read once and whose variants are compiled once. Threads may share it. Failures are usage
/// Errors.
class Shader {
 public:
  /// The same for the same path, until forget_changed().
  static std::shared_ptr<const Shader> open(const std::filesystem::path& path);
  /// Lets open() read again those shaders whose files have changed.
  static void forget_changed();
  /// Changes whenever that forgets one.
  static std::string generation();

  explicit Shader(const std::filesystem::path& path) : path_(path.string()), files_(path) {}

  const std::string& path() const { return path_; }
  Language language() const { return language_; }
  const std::vector<Property>& properties() const { return lab_.properties; }
  const std::vector<Pass>& passes() const { return lab_.passes; }
  /// By its number from 0, or by its name.
  int find_pass(std::string_view which) const;
  std::set<std::string> keywords_of(int pass) const;
  const Compiled& compiled(int pass, const Variant& variant) const;

 private:
  void load();
  Pass borrowed_pass(const Pass& use);
  const Pragmas& pragmas_of(int number) const;
  void add_pragmas(const Text& text, Pragmas& pragmas, std::set<std::string>& seen) const;
  Compiled compile_hlsl(int number, const std::string& defines) const;
  Compiled compile_glsl() const;

  std::string path_;
  Language language_ = Language::hlsl;
  ShaderLab lab_;
  mutable std::mutex mutex_;
  mutable SourceFiles files_;
  mutable std::map<int, Pragmas> pragmas_;
  mutable std::map<std::pair<int, std::string>, Compiled> variants_;  ///< By pass and #define lines.
};

}  // namespace limn::shader
