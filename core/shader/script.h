#pragma once

#include <deque>

#include "core/shader/textures.h"

/// What stands in for the C# script of an effect: which passes are drawn, from what, to what, and with which values.
namespace limn::shader {

/// The target that becomes the picture. It starts as the picture.
inline constexpr std::string_view result_name = "result";

/// Which programs run.
struct Choice {
  std::filesystem::path file;
  std::string pass;
  std::vector<std::string> keywords;

  Params params();
};

struct Blit {
  Choice choice;
  Material material;
  std::string from{picture_name}, to{result_name};
  std::vector<double> downsample, size;  ///< Across and down. Both are empty to keep the target's size.
  int repeat = 1, span = 1;

  Params params(const Declarations& declarations);
};

/// One pass of a blit.
struct Draw {
  const Pass& pass;
  const Compiled& compiled;
  Mesh mesh;
};

/// A blit, with all that it inherits.
struct Call {
  const Blit& blit;
  Material material{};  ///< Its own values, then the effect's, then the properties' defaults.
  std::shared_ptr<const Shader> shader{};
  std::vector<Draw> draws{};  ///< None for a copy.

  /// What a texture of the shader shows. Its name is empty if nothing does.
  TextureChoice texture(const std::string& name) const;
  SamplerWords sampler(const std::string& texture) const;
  Blending blending(const Pass& pass) const;
};

/// Whether the shader gets a blit's `from` under that name.
bool is_main_texture(std::string_view name);

struct Script {
  Choice choice;
  Material material;
  Setup setup;
  std::optional<Mesh> mesh;
  std::deque<Blit> blits;

  /// Compiles what these blits, or else `choice`, will run. Throws a usage Error.
  Declarations declarations(const std::vector<Choice>& of_blits) const;
  /// There is one even with no blits. They refer to the script. Throws a usage Error.
  std::vector<Call> calls() const;
};

}  // namespace limn::shader
