#pragma once

#include "core/base/color_space.h"
#include "core/base/source.h"
#include "core/shader/formula.h"
#include "core/shader/shader.h"

/// What the user gives a shader's uniforms and textures.
namespace limn::shader {

struct Value {
  std::vector<std::string> formulas{};
  bool is_srgb = false;    ///< Its first three numbers are converted as pixels are.
  std::string built_in{};  ///< In place of formulas, the built-in uniform whose value it takes.

  /// Throws a usage Error if a formula gives no finite number.
  std::vector<double> numbers(const FormulaInputs& inputs, const ColorSpace& space) const;
};

/// The value that a property starts with.
Value default_of(const Property& property);

/// A file or a pass; or else the name of a target, or of a texture that limn makes.
struct TextureChoice {
  std::string name{};
  std::optional<Source> source{};
};

/// What words such as "point" and "repeat" say of a texture, as in the name of one of Unity's inline samplers.
struct SamplerWords {
  std::optional<bool> bilinear;
  std::array<std::optional<Wrap>, 2> wrap;
  bool raw = false;  ///< Its file holds data, so no colour is converted.

  explicit SamplerWords(std::string_view text = "");
  bool is_whole() const { return bilinear && wrap[0] && wrap[1]; }
  Sampling over(Sampling sampling) const;
};

/// The texture whose state a sampler has: its own name in DirectX 9's style, or _MainTex for sampler_MainTex.
std::optional<std::string> texture_of_sampler(const std::string& sampler, const Interface& interface);

struct Material {
  std::map<std::string, Value> uniforms;
  std::map<std::string, TextureChoice> textures;
  std::map<std::string, SamplerWords> samplers;

  /// Takes from `base` whatever this does not set.
  void inherit(const Material& base);
};

/// The names that can be set: the shaders' properties, and then the rest of what their programs declare.
class Declarations {
 public:
  void add(const std::vector<Property>& properties);
  void add(const Interface& interface);
  /// uniforms.NAME, textures.NAME and samplers.NAME for each, bound to the material.
  Params params(Material& material) const;

 private:
  struct Declared {
    std::string name;
    std::optional<Property> property{};
    std::optional<Interface::Uniform> uniform{};
  };

  Declared& named(const std::string& name);
  static Param uniform_param(const Declared& declared, Material& material);

  std::vector<Declared> uniforms_;
  std::set<std::string> textures_;
};

/// The texture that a uniform such as _MainTex_TexelSize or _MainTex_ST tells of, and the rest of its name.
std::optional<std::pair<std::string, std::string>> about_texture(const std::string& uniform);

}  // namespace limn::shader
