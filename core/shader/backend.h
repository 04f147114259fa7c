#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

/// What limn asks of the module that holds the shader compiler and the rasteriser. The module knows nothing of Unity,
/// scenes or files. Its failures are std::runtime_error, and any thread may call it.
namespace limn::shader {

/// Source text, and where messages should say that it is from.
struct Text {
  std::string file, text;
  int line = 1;

  bool operator==(const Text&) const = default;
};

enum class Language { hlsl, glsl };
enum class Function { vertex, fragment };

/// One function of a program.
struct Code {
  Language language = Language::hlsl;
  std::vector<Text> texts;  ///< Compiled as one, in this order. No text has comments.
  std::string entry;
  /// The text for an #include in the file `from`. It throws the reason if there is none.
  std::function<Text(const std::string& name, const std::string& from)> include{};
};

enum class Shape { flat, cube, volume, array };

/// What a compiled program declares. A name is `used` if the result may depend on it.
struct Interface {
  struct Uniform {
    std::string name;
    int count = 1;                  ///< Of numbers. HLSL's matrices go by rows, and GLSL's by columns.
    bool whole = false;             ///< An integer or a bool.
    std::array<bool, 2> used_by{};  ///< By Function.

    bool used() const { return used_by[0] || used_by[1]; }
  };
  struct Texture {
    std::string name;
    Shape shape = Shape::flat;
    bool used = false;
  };

  std::vector<Uniform> uniforms{};
  std::vector<Texture> textures{};
  std::vector<std::string> samplers{};    ///< Those that are used, as Drawing::sampler is asked for them.
  std::vector<std::string> attributes{};  ///< The semantics that the vertex function reads, such as TEXCOORD0.
  bool reads_vertex_id = false;
};

struct ImageLayout {
  int width = 1, height = 1;
  int channels = 4;  ///< 1 or 4 floats a pixel.
  Shape shape = Shape::flat;
  int layers = 1;  ///< A cube has 6.

  bool operator==(const ImageLayout&) const = default;
};

/// A texture or a target. Row 0 is at v = 0, which is the bottom of a picture. It starts uninitialised.
class Image {
 public:
  virtual ~Image() = default;
  virtual const ImageLayout& layout() const = 0;
  virtual float* row(int y, int layer = 0) const = 0;
};

enum class Wrap { repeat, mirror, clamp };

struct Sampling {
  bool bilinear = true;
  std::array<Wrap, 2> wrap{Wrap::clamp, Wrap::clamp};  ///< Along u and v.
};

/// Numbered as UnityEngine.Rendering.BlendMode and BlendOp are, since a property may hold either.
enum class Factor {
  zero,
  one,
  dst_color,
  src_color,
  one_minus_dst_color,
  src_alpha,
  one_minus_src_color,
  dst_alpha,
  one_minus_dst_alpha,
  src_alpha_saturate,
  one_minus_src_alpha,
};
enum class Operation { add, subtract, reverse_subtract, min, max };

/// How what a program returns meets what the target holds.
struct Blending {
  struct Rule {
    Factor source = Factor::one, target = Factor::zero;
    Operation operation = Operation::add;

    bool operator==(const Rule&) const = default;
  };
  Rule color, alpha;
  std::array<bool, 4> writes{true, true, true, true};

  bool operator==(const Blending&) const = default;
};

/// One drawing of triangles. The functions are asked only about names that the program uses.
struct Drawing {
  Blending blending;
  bool y_down = false;  ///< Row 0 of the target is at y = 1 in clip space, as in Direct3D, and not at -1.
  int vertices = 3;
  std::function<std::array<float, 4>(const std::string& semantic, int vertex)> attribute;
  /// Missing numbers are 0, and spare ones are dropped.
  std::function<std::vector<double>(const std::string& name, Function function)> uniform;
  std::function<const Image&(const std::string& name)> texture;
  /// `name` is a sampler's own, or that of the texture that it is part of.
  std::function<Sampling(const std::string& name)> sampler;
};

/// A vertex function and a fragment function, compiled and linked.
class Program {
 public:
  virtual ~Program() = default;
  virtual const Interface& interface() const = 0;
  /// The target has four channels, and is none of the textures.
  virtual void draw(const Drawing& drawing, Image& target) const = 0;
};

class Backend {
 public:
  virtual ~Backend() = default;
  /// A message starts with the file and line if the compiler gave them, and otherwise with `origin`.
  virtual std::unique_ptr<Program> compile(const Code& vertex, const Code& fragment, const std::string& origin) = 0;
  virtual std::unique_ptr<Image> make_image(const ImageLayout& layout) = 0;
  /// Stretches one flat image over another.
  virtual void copy(const Image& from, Image& to, bool bilinear) = 0;
};

}  // namespace limn::shader

/// The module's one export. The first call settles how many threads draw.
extern "C" limn::shader::Backend* limn_shader_backend(int threads);
