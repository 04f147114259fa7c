#pragma once

#include <fmt/core.h>

#include <cmath>

#include "tests/support/images.h"
#include "tests/support/program.h"

namespace limn::test {

/// It is left out of a build that lacks its libraries.
inline bool has_shader_module() {
  return std::filesystem::exists(std::filesystem::path(limn_program()).parent_path() / "../lib/limn/limn_shader.so");
}

/// A built-in pass whose fragment function, on its fifth line, has that body and the input `i`.
inline std::string cg_pass(const std::string& body, const std::string& before = "", const std::string& state = "") {
  return fmt::format(
      "Pass {{ {} CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"\n"
      "sampler2D _MainTex; float4 _MainTex_TexelSize; {}{}float4 frag(v2f_img i) : COLOR {{ {} }}\nENDCG }}\n",
      state, before.empty() ? "" : "\n", before.empty() ? "" : before + "\n", body);
}

inline std::string shaderlab(const std::string& passes, const std::string& properties = "") {
  return fmt::format("Shader \"Test\" {{ Properties {{ {} }} SubShader {{ {} }} }}\n", properties, passes);
}

/// A URP full-screen pass, whose input is `i`.
inline std::string urp_shader(const std::string& body) {
  std::string includes;
  for (const char* name : {"Core", "DeclareDepthTexture", "DeclareNormalsTexture"})
    includes += fmt::format("#include \"Packages/com.unity.render-pipelines.universal/ShaderLibrary/{}.hlsl\"\n", name);
  return shaderlab(fmt::format(
      "Pass {{ HLSLPROGRAM\n{}#include \"Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl\"\n"
      "#pragma vertex Vert\n#pragma fragment Frag\nfloat4 Frag(Varyings i) : SV_Target {{ {} }}\nENDHLSL }}",
      includes, body));
}

/// A folder with in.exr, 16x8 of noise, to run a.shader on.
class ShaderBench : public Workspace {
 public:
  ShaderBench() { save(*this / "in.exr", {{{0, 0, 16, 8}, rgba({noise(1), noise(2), noise(3), constant(1)})}}); }

  Image input() const { return load(*this / "in.exr"); }
  Words command(const std::string& shader, const Words& more = {}, const std::string& input = "in.exr") const {
    write("a.shader", shader);
    return Words{"shader", input, "--file", "a.shader", "--type", "float", "-o", "out.exr"} + more;
  }
  /// `keys` are more lines of its [[effect]].
  Words recipe(const std::string& shader, const std::string& keys) const {
    write("a.shader", shader);
    write("a.toml", "[[effect]]\ntype = 'shader'\nfile = 'a.shader'\n" + keys);
    return {"run", "a.toml", "in.exr", "--type", "float", "-o", "out.exr"};
  }
  Image result(const Words& words) const {
    ok(words);
    return load(*this / "out.exr");
  }
  Image draw(const std::string& shader, const Words& more = {}, const std::string& input = "in.exr") const {
    return result(command(shader, more, input));
  }
};

inline bool is_near(const Image& image, int x, int y, const std::vector<double>& expected, double tolerance = 1e-4) {
  for (std::size_t c = 0; c < expected.size(); ++c) {
    if (!(std::abs(image(std::string(1, "RGBA"[c]), x, y) - expected[c]) <= tolerance)) return false;
  }
  return true;
}

}  // namespace limn::test
