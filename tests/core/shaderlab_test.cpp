#include "core/shader/shaderlab.h"

#include <doctest/doctest.h>

#include "core/shader/formula.h"
#include "core/shader/pragmas.h"

namespace core_shaderlab {

using namespace limn::shader;
using limn::Error;

TEST_CASE("properties have their types, ranges, defaults and attributes") {
  const ShaderLab lab = parse_shaderlab({"a.shader", R"(shader "A/b" { properties {
    [Header(One (two))] [KeywordEnum(Off, Two Words)] _Mode ("A // label", Range (- 1, 2.5f)) = .5
    _Tint ("", Color) = (1, 0.5, 0)  /* _Gone ("", Float) = 1 */
    _Map ("", 2D) = "Bump" { TexGen Sphere }
    _Count ("", Integer) = -3
  } SubShader { Pass {} } FallBack "Diffuse" })"});
  CHECK(lab.name == "A/b");
  REQUIRE(lab.properties.size() == 4);
  const Property& mode = lab.properties[0];
  CHECK(mode.label == "A // label");
  CHECK(mode.range.value_or(limn::Range{}).min == -1);
  CHECK(mode.range.value_or(limn::Range{}).max == 2.5);
  CHECK(mode.numbers == std::vector{0.5});
  CHECK(mode.attributes.at("keywordenum") == std::vector<std::string>{"Off", "Two Words"});
  CHECK(lab.properties[1].numbers == std::vector{1.0, 0.5, 0.0, 1.0});
  CHECK(lab.properties[2].texture == "bump");
  CHECK(lab.properties[3].type == Property::Type::whole_number);
  CHECK(lab.properties[3].numbers == std::vector{-3.0});
}

TEST_CASE("a pass has its code's line, its own kind of includes, and the state of the blocks around it") {
  const ShaderLab lab = parse_shaderlab({"a.shader", R"(Shader "a" { HLSLINCLUDE hlsl ENDHLSL
    Category { ColorMask GA SubShader { Blend One OneMinusSrcAlpha, Zero [_Alpha] BlendOp Max
      Pass { Name "First" CGPROGRAM // ENDCG
        code ENDCG }
      Pass { Blend Off Blend 1 One One Stencil { Ref 1 } }
    } SubShader { Pass {} } }
    CGINCLUDE cg ENDCG })"});
  REQUIRE(lab.passes.size() == 2);
  const Pass& first = lab.passes[0];
  CHECK(first.name == "First");
  CHECK(first.program == Text{"a.shader", " // ENDCG\n        code ", 3});
  CHECK(*first.includes == std::vector<Text>{{"a.shader", " cg ", 7}});
  CHECK(first.state.color_mask.value == 5);
  CHECK(first.state.color.target.value == static_cast<int>(Factor::one_minus_src_alpha));
  CHECK(first.state.alpha.target.property == "_Alpha");
  CHECK(first.state.alpha.operation.value == static_cast<int>(Operation::max));
  CHECK(first.state.unsupported.empty());
  CHECK(lab.passes[1].state.color.target.value == static_cast<int>(Factor::zero));
  CHECK(lab.passes[1].state.unsupported.starts_with("a.shader:5: Stencil"));
}

TEST_CASE("bad ShaderLab is refused with its line") {
  const std::pair<const char*, const char*> cases[] = {
      {"Shader \"a\" {\n SubShader { Pass {\n Blend One Two } } }", "a.shader:3: expected a blend factor"},
      {"Shader \"a\" { SubShader { Pass {\n CGPROGRAM\n } } }", "a.shader:2: this CGPROGRAM has no ENDCG"},
      {"Shader \"a\" { SubShader { Pass {\n Sparkle On } } }", "a.shader:2: expected a ShaderLab command"},
      {"Shader \"a\" { SubShader { Pass { } }\n", "the end of the file"},
      {"Shader \xE2\x80\x9C"
       "a\xE2\x80\x9D {}",
       "curly quote"},
      {"Shader \"a\" { }", "no SubShader with a Pass"}};
  for (const auto& one : cases)
    CHECK_THROWS_WITH_AS(parse_shaderlab({"a.shader", one.first}), doctest::Contains(one.second), Error);
}

TEST_CASE("a variant has one keyword of each line, and by default the first") {
  Pragmas pragmas;
  pragmas.add({"a",
               "#pragma multi_compile A B\n # pragma multi_compile_local __ C\n#pragma shader_feature D\n"
               "// #pragma multi_compile E\n#pragma dynamic_branch F\n#pragma multi_compile_fog"});
  CHECK(pragmas.keywords() == std::set<std::string>{"A", "B", "C", "D", "F"});
  CHECK(pragmas.defines({}) == "#define A 1\n#define F 0\n");
  CHECK(pragmas.defines({"B", "D", "F"}) == "#define B 1\n#define D 1\n#define F 1\n");
  CHECK_THROWS_WITH_AS(pragmas.defines({"A", "B"}), doctest::Contains("exclude each other"), Error);
}

TEST_CASE("formulas follow the rules of arithmetic") {
  const FormulaInputs inputs{200, 100, 2, 0.5, 3};
  CHECK(evaluate("1 - 2 - 3 * -(i + 1) / 2", inputs) == 5);
  CHECK(evaluate(" 1e2/width*scale + height*time ", inputs) == 51);
  for (const std::string bad : {"", "2 2", "widths", "(1", "1 +", "inf", "nan"})
    CHECK_THROWS_AS(evaluate(bad, inputs), Error);
  CHECK_THROWS_AS(evaluate(std::string(100000, '('), inputs), Error);
}

}  // namespace core_shaderlab
