// What a shader is given, and how a recipe chains its passes.
#include <doctest/doctest.h>

#include "tests/support/scene.h"
#include "tests/support/shader.h"

namespace cli_shader_values {

using namespace limn::test;

TEST_CASE("inspect leaves shader out, as only its file says what it needs") {
  const ShaderBench work;
  CHECK(work.ok({"inspect", "in.exr"}).out.find("shader") == std::string::npos);
}

TEST_SUITE("with the module" * doctest::skip(!has_shader_module())) {
  TEST_CASE("y is up, and sizes and time are the frame's") {
    const ShaderBench work;
    CHECK(is_near(work.draw(shaderlab(cg_pass("return float4(i.uv, _MainTex_TexelSize.xw);"))), 0, 0,
                  {0.5 / 16, 7.5 / 8, 1.0 / 16, 8}));
    const std::string clock = shaderlab(cg_pass("return float4(_Time.y, _SinTime.w, _ScreenParams.xy);"));
    CHECK(is_near(work.draw(clock, {"--frames", "20", "--fps", "10"}), 0, 0, {2, std::sin(2.0), 16, 8}));
    std::filesystem::copy(work / "in.exr", work / "in.0012.exr");
    CHECK(is_near(work.draw(clock, {}, "in.0012.exr"), 0, 0, {0.5}));
  }

  TEST_CASE("depth, normals and the camera's matrices agree with the scene") {
    const ShaderBench work;
    const Words clip{"--clip", "0.5,40"};
    for (const bool orthographic : {false, true}) {
      Diorama diorama{{{Solid::Shape::ball, {0, 0, 1}, {1, 1, 1}}, {Solid::Shape::box, {2, 1, 0.5}, {0.5, 0.5, 0.5}}}};
      diorama.yaw = 30;
      diorama.orthographic = orthographic;
      save(work / "scene.exr", {diorama.render()});
      const Image passes = load(work / "scene.exr");
      const std::array<Vector, 3> turn = diorama.rotation();
      const Vector& back = turn[2];
      const Words camera =
          clip + Words{"--camera-position", fmt::format("{},{},{}", 8 * back[0], 8 * back[2], 8 * back[1])};
      const int x = 80, y = 38;
      REQUIRE(passes("id", x, y) == 2);
      const Vector n{passes("N.X", x, y), passes("N.Y", x, y), passes("N.Z", x, y)};
      const auto in_view = [&](int axis) { return turn[axis][0] * n[0] + turn[axis][1] * n[1] + turn[axis][2] * n[2]; };
      const double depth = passes("Z", x, y);
      const std::vector<double> on_ball{n[0], n[2] + 1, n[1]};

      for (const char* api : {"direct3d", "opengl"}) {
        INFO(api, orthographic);
        const auto draw = [&](const std::string& shader) {
          return work.draw(shader, camera + Words{"--api", api}, "scene.exr");
        };
        CHECK(
            is_near(draw(urp_shader(
                        "float raw = SampleSceneDepth(i.texcoord);\n#if !UNITY_REVERSED_Z\nraw = 2 * raw - 1;\n#endif\n"
                        "return ComputeWorldSpacePosition(i.texcoord, raw, UNITY_MATRIX_I_VP).xyzz;")),
                    x, y, on_ball, 0.03));
        if (orthographic) continue;
        CHECK(is_near(draw(urp_shader("return float4(SampleSceneNormals(i.texcoord), "
                                      "LinearEyeDepth(SampleSceneDepth(i.texcoord), _ZBufferParams));")),
                      x, y, {n[0], n[2], n[1], depth}));
        CHECK(is_near(draw(shaderlab(cg_pass("float d; float3 n; DecodeDepthNormal(tex2D(_CameraDepthNormalsTexture, "
                                             "i.uv), d, n); return float4(n, 40 * d);",
                                             "sampler2D _CameraDepthNormalsTexture;"))),
                      x, y, {in_view(0), in_view(1), in_view(2), depth}, 0.01));
        CHECK(is_near(
            draw(shaderlab("Pass { CGPROGRAM\n#pragma vertex v\n#pragma fragment f\n#include \"UnityCG.cginc\"\n"
                           "sampler2D _CameraDepthTexture;\n"
                           "appdata_full v(appdata_full p) { p.vertex = UnityObjectToClipPos(p.vertex); return p; }\n"
                           "float4 f(appdata_full i) : SV_Target { return _WorldSpaceCameraPos.xyzz + i.texcoord1 * "
                           "Linear01Depth(tex2D(_CameraDepthTexture, i.texcoord).r); }\nENDCG }")),
            x, y, on_ball, 0.03));
      }
    }
  }

  TEST_CASE("only the passes that the code uses are asked for") {
    const ShaderBench work;
    const std::string shader = shaderlab(cg_pass("\n#if DEEP\nreturn depth();\n#endif\nreturn 1;",
                                                 "#pragma multi_compile _ DEEP\nsampler2D _CameraDepthTexture;\n"
                                                 "float depth() { return tex2D(_CameraDepthTexture, 0).r; }"));
    CHECK(is_near(work.draw(shader), 0, 0, {1}));
    work.fails(work.command(shader, {"--keyword", "DEEP"}), 3, {"_CameraDepthTexture", "--depth"});
  }

  TEST_CASE("properties start at their defaults, and take values and keys") {
    const ShaderBench work;
    const std::string shader = shaderlab(
        cg_pass("\n#if _MODE_B\nreturn _List[1].xyxy + _Count + _On;\n#endif\nreturn float4(_Gain, _Tint.r, _Glow.r, "
                "_Tint.a);",
                "#pragma shader_feature _MODE_A _MODE_B\nfloat _Gain; float4 _Tint, _Glow; float2 _List[2]; uint "
                "_Count; bool _On;"),
        R"(_Gain ("", Range(0, 1)) = 0.75 _Tint ("", Color) = (0.5, 0, 0, 0.5) [HDR] _Glow ("", Color) = (2, 0, 0, 1)
           [KeywordEnum(A, B)] _Mode ("", Float) = 0)");
    CHECK(is_near(work.draw(shader), 0, 0, {0.75, 0.21404, 2, 0.5}));
    CHECK(
        is_near(work.draw(shader, {"--uniform", "_Gain=3", "--uniform", "_Tint=0.5,0,0", "--uniform", "_Glow=#808080"}),
                0, 0, {3, 0.5, 0.21586, 1}));
    CHECK(is_near(work.draw(shader, {"--key", "1:uniforms._Gain=0", "--key", "5:uniforms._Gain=1", "--frames", "2"}), 0,
                  0, {0.25}));
    CHECK(is_near(work.draw(shader, {"--uniform", "_Mode=1", "--uniform", "_List=1,2,3,width", "--uniform", "_Count=10",
                                     "--uniform", "_On=true"}),
                  0, 0, {14, 27}));
  }

  TEST_CASE("an sRGB picture is Unity's gamma space") {
    const ShaderBench work;
    save(work / "in.png", {{{0, 0, 4, 4}, rgba({constant(0), constant(0), constant(0)}, SampleType::uint8)}});
    work.write("a.shader",
               shaderlab(cg_pass("\n#ifdef UNITY_COLORSPACE_GAMMA\nreturn _Tint * IsGammaSpace();\n#endif\nreturn 0;",
                                 "float4 _Tint;"),
                         R"(_Tint ("", Color) = (0.4, 0, 0, 1))"));
    work.ok({"shader", "in.png", "--file", "a.shader", "-o", "out.png"});
    CHECK(is_near(load(work / "out.png"), 0, 0, {0.4}));
  }

  TEST_CASE("a texture has its own size, and is colour unless it is raw or a pass") {
    const ShaderBench work;
    const Formula ramp = [](int x, int y) { return y == 0 ? 0.2f * static_cast<float>(x) : 0; };
    save(work / "ramp.png", {{{0, 0, 4, 2}, rgba({ramp, constant(0), constant(0)}, SampleType::uint8)}});
    const std::string shader =
        shaderlab(cg_pass("return float4(tex2D(_Map, float2(1.625, 0.75)).r, _Map_TexelSize.zw, 1);",
                          "sampler2D _Map; float4 _Map_TexelSize;"));
    CHECK(is_near(work.draw(shader, {"--texture", "_Map=ramp.png"}), 0, 0, {0.13287, 4, 2}));
    CHECK(is_near(work.draw(shader, {"--texture", "_Map=ramp.png", "--sampler", "_Map=raw,clamp"}), 0, 0, {0.6}));
    CHECK(is_near(work.draw(shader, {"--texture", "_Map=ramp.png:R"}), 0, 0, {0.4}));
    CHECK(is_near(work.draw(shader, {"--texture", "_Map=:G", "--sampler", "_Map=point"}), 0, 0,
                  {work.input()("G", 15, 1), 16, 8}));
    const std::string volume = shaderlab(cg_pass("return tex3D(_Map, float3(0.25, 0.75, 0.75)) + texCUBE(_Sky, 1);",
                                                 "sampler3D _Map; samplerCUBE _Sky;"),
                                         R"(_Sky ("", Cube) = "white" {})");
    CHECK(is_near(work.draw(volume, {"--texture", "_Map=ramp.png:R"}), 0, 0, {1.4}));
    work.fails(work.command(volume, {"--texture", "_Map=in.exr"}), 3, {"strip", "16x8"});
  }

  TEST_CASE("the selection limits the effect, unless it is a texture") {
    const ShaderBench work;
    save(work / "mask.exr", {{{0, 0, 16, 8}, {{"Y", [](int x, int y) { return x > 3 && y < 2 ? 0.5f : 0.0f; }}}}});
    const std::string shader =
        shaderlab(cg_pass("return 2 + tex2D(_Mask, i.uv).r;", "sampler2D _Mask;"), R"(_Mask ("", 2D) = "black" {})");
    const Image input = work.input(), limited = work.draw(shader, {"--mask", "mask.exr", "--keep-alpha"});
    CHECK(is_near(limited, 9, 1, {1 + input("R", 9, 1) / 2, 1 + input("G", 9, 1) / 2, 1 + input("B", 9, 1) / 2, 1}));
    CHECK(is_near(limited, 9, 5, {input("R", 9, 5)}, 0));
    const Image bound = work.draw(shader, {"--mask", "mask.exr", "--texture", "_Mask=selection"});
    CHECK(is_near(bound, 9, 1, {2.5}));
    CHECK(is_near(bound, 9, 5, {2}));
  }

  TEST_CASE("passes blend onto the picture in turn") {
    const ShaderBench work;
    const Image input = work.input();
    const Image image =
        work.draw(shaderlab(cg_pass("return 2;", "", "Blend [_Src] Zero ColorMask RG") +
                                cg_pass("clip(i.uv.y - 0.5); return 1;", "", "Blend One One, Zero One BlendOp RevSub"),
                            R"(_Src ("", Float) = 2)"));
    CHECK(is_near(image, 2, 1, {2 * input("R", 2, 1) - 1, 2 * input("G", 2, 1) - 1, input("B", 2, 1) - 1, 1}));
    CHECK(is_near(image, 2, 6, {2 * input("R", 2, 6)}));
  }

  TEST_CASE("blits run in order, with their own targets, values and repeats") {
    const ShaderBench work;
    const std::string shader = shaderlab(
        cg_pass("return _K;", "float _K;") +
        cg_pass("return _K * tex2D(_MainTex, i.uv);", "float _K;", "Name \"Scale\"") +
        cg_pass("return _K;", "float _K;", "Blend One One") +
        cg_pass("return float4(tex2D(_Other, i.uv).r, _MainTex_TexelSize.zw, 1);", "sampler2D _Other; float _K;"));
    const auto run = [&](const std::string& blits) {
      return work.result(work.recipe(shader, "uniforms = { _K = 2 }\nblits = [" + blits + "]"));
    };
    // Twice, with i = 0 and 1: double, then add i + 16.
    CHECK(is_near(run("{ pass = 0, to = 'a', downsample = [4, 2], uniforms = { _K = 1 } },"
                      "{ pass = 'scale', from = 'a', to = 'a', repeat = 2, span = 2 },"
                      "{ pass = 2, to = 'a', uniforms = { _K = 'i + width' } },"
                      "{ pass = 3, from = 'a', textures = { _Other = 'a' } }"),
                  5, 5, {53, 4, 4}));
    CHECK(is_near(run("{ to = 'a', size = [3, 5] }, { pass = 3, from = 'a', textures = { _Other = 'picture' } }"), 5, 5,
                  {work.input()("R", 5, 5), 3, 5}));
    const Image input = work.input();
    CHECK(is_near(run("{ to = 'a', downsample = 2 }, { from = 'a', samplers = { _MainTex = 'point' } }, { pass = 1, "
                      "from = 'result' }"),
                  1, 1, {(input("R", 0, 0) + input("R", 1, 0) + input("R", 0, 1) + input("R", 1, 1)) / 2}));

    const std::pair<const char*, const char*> refused[] = {{"{ from = 'a' }", "no earlier blit writes it"},
                                                           {"{ to = 'a' }", "no blit writes the result"},
                                                           {"{ downsample = 2 }", "the frame's size"},
                                                           {"{ to = 'picture' }, {}", "is taken"},
                                                           {"{ pass = 0, span = 2 }", "past the last blit"},
                                                           {"{ pass = 0 }, { uniforms = { _K = 1 } }", "a copy"},
                                                           {"{ pass = 0, uniforms = { _K = 'depth' } }", "a formula"},
                                                           {"{ pass = 0, repaet = 2 }", "'repeat'"}};
    for (const auto& [blits, phrase] : refused)
      work.fails(work.recipe(shader, fmt::format("blits = [{}]", blits)), 2, {"a.toml", phrase});
  }

  TEST_CASE("--shader-exact gives every target 8 bits") {
    const ShaderBench work;
    const Words run = work.recipe(shaderlab(cg_pass("return float4(0.001, 2, 0, 1);") +
                                            cg_pass("return tex2D(_MainTex, i.uv) * float4(100, 0.2, 1, 1);")),
                                  "blits = [{ pass = 0, to = 'a' }, { pass = 1, from = 'a' }]");
    CHECK(is_near(work.result(run), 0, 0, {0.1, 0.4}));
    CHECK(is_near(work.result(run + Words{"--shader-exact"}), 0, 0, {0, 0.2}));
  }

  TEST_CASE("the bytes are the same on any number of threads, for a whole shot") {
    const Workspace work;
    for (const char* threads : {"1", "3"})
      work.ok({"run", source_file("examples/shader/halftone.toml"), source_file("examples/renders/stage.####.exr"),
               "--threads", threads, "--type", "float", "-o", fmt::format("{}/a.####.exr", threads)});
    REQUIRE(work.list("1").size() == 3);
    for (const std::string& name : work.list("1")) CHECK((work.read("1/" + name) == work.read("3/" + name)));
  }
}

}  // namespace cli_shader_values
