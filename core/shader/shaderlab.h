#pragma once

#include <map>
#include <optional>

#include "core/base/param.h"
#include "core/shader/backend.h"

/// ShaderLab, the wrapper around the HLSL of a Unity shader.
namespace limn::shader {

struct Property {
  enum class Type { number, whole_number, color, vector, texture };

  std::string name, label;
  Type type = Type::number;
  std::optional<Range> range{};
  std::vector<double> numbers{};  ///< The default, unless it is a texture.
  std::string texture{};          ///< The default's name, such as "white".
  /// What stands in brackets before it, by name in lower case: [Toggle(FOG)] is {"toggle", {"FOG"}}.
  std::map<std::string, std::vector<std::string>> attributes{};
};

/// A number of the render state, or else the property that holds it.
struct StateValue {
  int value = 0;
  std::string property{};
};

/// The render state that matters without a depth buffer.
struct State {
  struct Rule {
    StateValue source{static_cast<int>(Factor::one)}, target{}, operation{};
  };
  Rule color, alpha;
  StateValue color_mask{15};  ///< Red is 8, and alpha 1.
  /// If not empty, the message for a command that limn cannot follow. It matters only if the pass is drawn.
  std::string unsupported{};
};

struct Pass {
  std::string place;  ///< "file:line".
  std::string name{};
  State state{};
  std::optional<Text> program{};
  bool is_cg = false;                                   ///< From CGPROGRAM, and not HLSLPROGRAM.
  std::shared_ptr<const std::vector<Text>> includes{};  ///< The file's CGINCLUDE or HLSLINCLUDE blocks.
  std::string borrowed{};                               ///< For a UsePass, "Shader/PASS", and it has nothing else.
};

struct ShaderLab {
  std::string name;
  std::vector<Property> properties;
  std::vector<Pass> passes;  ///< Those of the first SubShader, of which there is at least one.
};

/// Throws a usage Error that names the file and line.
ShaderLab parse_shaderlab(const Text& source);

}  // namespace limn::shader
