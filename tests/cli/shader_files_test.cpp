// Which shaders `limn shader` takes, and what it says of the rest.
#include <doctest/doctest.h>

#include <chrono>
#include <csignal>
#include <thread>
#include <tuple>

#include "tests/support/shader.h"

namespace cli_shader_files {

using namespace limn::test;
namespace fs = std::filesystem;

TEST_CASE("without its module, shader says what to install, and other effects work") {
  const ShaderBench work;
  fs::create_directory(work / "bin");
  fs::copy(limn_program(), work / "bin/limn");
  const Outcome outcome = work.finish(work.start(Words{"bin/limn"} + work.command(shaderlab(cg_pass("return 1;")))));
  CHECK(outcome.status == 2);
  CHECK(outcome.says("mesa-vulkan-drivers"));
  CHECK(work.shell("bin/limn blur in.exr -o out.exr").status == 0);
}

TEST_SUITE("with the module" * doctest::skip(!has_shader_module())) {
  TEST_CASE("every pipeline's way of drawing keeps the picture the right way up, under either convention") {
    const ShaderBench work;
    const auto own = [](const std::string& code) {
      return shaderlab("Pass { CGPROGRAM\n#pragma vertex v\n#pragma fragment f\nsampler2D _MainTex;\n" + code +
                       "\nENDCG }");
    };
    const std::string stack = shaderlab(
        "Pass { HLSLPROGRAM\n#include \"Packages/com.unity.postprocessing/PostProcessing/Shaders/StdLib.hlsl\"\n"
        "#pragma vertex VertDefault\n#pragma fragment f\nTEXTURE2D_SAMPLER2D(_MainTex, sampler_MainTex);\n"
        "float4 f(VaryingsDefault i) : SV_Target { return SAMPLE_TEXTURE2D(_MainTex, sampler_MainTex, i.texcoord); }\n"
        "ENDHLSL }");
    for (const std::string& shader :
         {shaderlab(cg_pass("return tex2D(_MainTex, i.uv);")),
          shaderlab(cg_pass("return tex2D(_MainTex, i.pos.xy / _ScreenParams.xy);")),
          // Direct3D joins the two functions by semantics, in any order.
          own("struct V { float2 uv[2] : TEXCOORD1; float4 p : POSITION; float4 c : COLOR; };\n"
              "V v(float4 p : POSITION, float2 uv : TEXCOORD0) { V o = {{-uv, uv}, mul(UNITY_MATRIX_MVP, p), "
              "(float4)0}; return o; }\n"
              "float4 f(float4 c : COLOR0, float2 uv : TEXCOORD2) : SV_Target { return tex2D(_MainTex, uv) + c; }"),
          own("float4 v(float4 p : POSITION, out float2 uv : UV) : SV_POSITION {\n"
              "  uv = p.xy; return mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, p)); }\n"
              "float4 f(float2 uv : UV) : SV_Target { return tex2D(_MainTex, uv); }"),
          urp_shader("return SAMPLE_TEXTURE2D_X(_BlitTexture, sampler_PointClamp, i.texcoord);"),
          urp_shader("return LOAD_TEXTURE2D_X(_BlitTexture, i.positionCS.xy);"), stack,
          std::string("#version 300 es\nprecision highp float;\n"
                      "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }")}) {
      for (const char* api : {"direct3d", "opengl"})
        CHECK_MESSAGE(largest_difference(work.draw(shader, {"--api", api}), work.input()) < 1e-5, api, shader);
    }
  }

  TEST_CASE("a sampler that only some versions of URP declare may be declared or not") {
    const ShaderBench work;
    std::string shader = urp_shader(
        "return _BlitTexture.Sample(sampler_LinearClamp, i.uv) + 0 * _BlitTexture.Sample(sampler_PointRepeat, 0);");
    CHECK(largest_difference(work.draw(shader), work.input()) < 1e-5);
    shader.insert(shader.find("float4 Frag"), "SAMPLER(sampler_LinearClamp); float4 _BlitTexture_TexelSize;\n");
    CHECK(largest_difference(work.draw(shader), work.input()) < 1e-5);
  }

  TEST_CASE("every stand-in compiles alone") {
    const ShaderBench work;
    const fs::path folder = source_file("core/shader/stand_ins");
    std::string passes;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      const fs::path name = entry.path().lexically_relative(folder);
      if (name.extension() != ".cginc" && !name.has_parent_path()) continue;
      passes += fmt::format(
          "Pass {{ HLSLPROGRAM\n#include \"{}\"\n#pragma vertex v\n#pragma fragment f\n"
          "float4 v() : SV_Position {{ return 0; }}\nfloat4 f() : SV_Target {{ return 0; }}\nENDHLSL }}\n",
          name.string());
    }
    CHECK(largest_difference(work.draw(shaderlab(passes)), work.input()) == 0);
  }

  TEST_CASE("HLSL means what it does to Unity's compiler") {
    const ShaderBench work;
    const std::string before = "#define HALF 0.4\n#define HALF 0.5\nfloat _X; int _N; float4x4 _M;";
    const Words values{"--uniform", "_X=-1.5",   "--uniform",
                       "_N=-7",     "--uniform", "_M=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16"};
    const std::pair<const char*, std::vector<double>> cases[] = {
        {"return float4(_X % 1, _N % 3, pow(_X, 3), saturate(sqrt(_X)));", {-0.5, -1, -3.375, 0}},
        {"return float4(_M._m03_m13, _M[1][2], mul(_M, float4(0, 1, 0, 0)).z);", {4, 8, 7, 10}},
        {"float sample = lerp(_M, 3 * _M, HALF)[0][1]; return float4(sample, 0x1200000003u, 0, 0);", {4, 3}},
        {"_X *= 2; float unset; return float4(_X, unset, 0, 0);", {-3, 0}},
        {"return float4(sqrt(_X), 1 / (_X + 1.5), 0, 0);", {0, 65504}}};
    for (const auto& one : cases)
      CHECK_MESSAGE(is_near(work.draw(shaderlab(cg_pass(one.first, before)), values), 3, 3, one.second), one.first);
  }

  TEST_CASE("includes are found beside the file, in its project and in its package, however they were saved") {
    const ShaderBench work;
    work.write("Assets/Lib/a.cginc",
               "\xEF\xBB\xBF#pragma once\r\n#include \"b.cginc\"\r\nfloat a()\xC2\xA0{ return B; }\r\n");
    work.write("Assets/Lib/b.cginc", "#include \"a.cginc\"\n#define B 0.25\n");
    work.write("package.json", R"({"name": "org.example.fx"})");
    work.write("Lib/c.hlsl", "#pragma multi_compile _ C\n");
    work.write("Assets/Fx/a.shader",
               shaderlab(cg_pass("return a() + C;",
                                 "#include \"Assets/Lib/a.cginc\"\n#include \"..\\Lib\\a.cginc\"\n"
                                 "#include_with_pragmas \"Packages/org.example.fx/Lib/c.hlsl\"")));
    CHECK(is_near(work.result({"shader", "in.exr", "--file", "Assets/Fx/a.shader", "--keyword", "C", "-o", "out.exr"}),
                  0, 0, {1.25}));
  }

  TEST_CASE("UsePass takes a pass from a shader in the same folder") {
    const ShaderBench work;
    work.write("b.shader", "Shader \"Other/Fx\" { SubShader { " + cg_pass("return 3;", "", "Name \"Three\"") + "} }");
    CHECK(is_near(work.draw(shaderlab("UsePass \"Other/Fx/THREE\"")), 0, 0, {3}));
  }

  TEST_CASE("what cannot run is refused with its file and line, before the frame is looked for") {
    const ShaderBench work;
    work.write("bad.cginc",
               "#if 0\n#define A\n#define B\n#endif\n/* two\nlines */ #define C\nfloat f() { return nonesuch; }\n");
    work.write("loop.cginc", "#include \"loop.cginc\"\n#include \"loop.cginc\"\n");
    const std::string one = shaderlab(cg_pass("return 1;"));
    const std::tuple<std::string, Words, Words> cases[] = {
        {shaderlab(cg_pass("return nonesuch;")), {}, {"a.shader:5", "nonesuch"}},
        {shaderlab(cg_pass("return 1;", "#include \"bad.cginc\"")), {}, {"bad.cginc:7", "nonesuch"}},
        {shaderlab(cg_pass("return 1;", "#include \"loop.cginc\"")), {}, {"loop.cginc:1", "in a loop"}},
        {shaderlab(cg_pass("return 1;", "#include \"gone.cginc\"")), {}, {"a.shader:6", "gone.cginc"}},
        {shaderlab(cg_pass("return 1;", "#pragma geometry g")), {}, {"a.shader:6", "geometry"}},
        {shaderlab(cg_pass("return 1;", "#pragma fragment other")), {}, {"a.shader:1", "no function 'other'"}},
        {shaderlab(cg_pass("return 1;", "", "Stencil { Ref 1 }")), {}, {"a.shader:1", "Stencil"}},
        {shaderlab(cg_pass("return _B[0];", "StructuredBuffer<float4> _B;")), {}, {"'_B' is not supported"}},
        {shaderlab(cg_pass("return _T.Sample(s, 0);", "Texture2D _T; SamplerState s;")), {}, {"sampler 's'"}},
        {shaderlab(cg_pass("return tex2D(_CameraGBufferTexture1, 0);", "sampler2D _CameraGBufferTexture1;")),
         {},
         {"--texture _CameraGBufferTexture1"}},
        {"#pragma kernel Main\n", {}, {"a.shader:1", "compute"}},
        {std::string("\xFF\xFES\0h\0", 6), {}, {"UTF-16"}},
        {"\nvoid mainImage(out vec4 c, vec2 p) { c = nonesuch; }", {}, {"a.shader:2", "nonesuch"}},
        {"uniform float k = 2.;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(k); }", {}, {"a.shader:1", "--uniform"}},
        {one, {"--uniform", "_Gain=1"}, {"no uniform '_Gain'"}},
        {one, {"--key", "1:uniforms._Gain=1"}, {"_Gain"}},
        {one, {"--uniform", "_MainTex_TexelSize=1,2"}, {"takes 4 numbers"}},
        {one, {"--texture", "_Mask=in.exr"}, {"no texture '_Mask'"}},
        {shaderlab(cg_pass("return tex2D(_MainTex, 0);")), {"--texture", "_MainTex=selection"}, {"--select"}},
        {one, {"--keyword", "FOG"}, {"no keyword 'FOG'"}},
        {one, {"--pass", "1"}, {"no pass '1'"}},
        {one, {"--clip", "5,1"}, {"--clip"}}};
    for (const auto& [shader, flags, phrases] : cases) {
      work.fails(work.command(shader, flags, "absent.exr"), 2, phrases);
    }
    work.fails({"shader", "in.exr", "-o", "out.exr"}, 2, {"--file"});
    work.fails({"shader", "in.exr", "--file", "gone.shader", "-o", "out.exr"}, 2, {"gone.shader"});
    work.ok(work.command(shaderlab(cg_pass("return 1;") + cg_pass("return nonesuch;")), {"--pass", "0"}));
  }

  TEST_CASE("a value that nothing sets, and a pass that another covers, get warnings") {
    const ShaderBench work;
    const std::string unset = cg_pass("return _Gain * tex2D(_Map, 0);", "float _Gain, _Idle; sampler2D _Map;");
    const Outcome outcome = work.ok(work.command(shaderlab(unset + unset)));
    CHECK(outcome.says("shader's _Gain, so it is 0"));
    CHECK(outcome.says("shader's _Map, so it is grey"));
    CHECK(outcome.says("--pass"));
    CHECK(work.ok(work.command(shaderlab(unset), {"--uniform", "_Gain=0", "--texture", "_Map=white"})).err.empty());
  }

  TEST_CASE("a shader that never ends is stopped by Ctrl-C, and leaves no file") {
    const ShaderBench work;
    save(work / "big.exr", {{{0, 0, 1024, 1024}, rgba({constant(0), constant(0), constant(0)})}});
    const Words command = work.command(
        shaderlab(cg_pass("float x = i.uv.x; while (x < 2) x = sin(x * 9 + i.uv.y); return x;")), {}, "big.exr");
    const Words before = work.list(".");
    const pid_t process = work.start(Words{limn_program()} + command);
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    kill(process, SIGINT);
    CHECK(work.finish(process).status == 128 + SIGINT);
    CHECK(work.list(".") == before);
  }
}

}  // namespace cli_shader_files
