// What files say of their colours is believed, and converted only at the edge.
#include "core/io/metadata.h"
#include "tests/cli/pass_files.h"
#include "tests/support/raw_files.h"

namespace cli_color {

using namespace limn;
using namespace limn::test;

namespace {

Words copy(const std::string& input, const std::string& output) { return {"blur", input, "--mix", "0", "-o", output}; }

/// sRGB's 200, 40, 30 in other spaces, by the matrices that ACES, ITU-R BT.2087 and CSS Color 4 publish.
constexpr Rgb red_levels{200, 40, 30}, red_709{0.57758f, 0.02122f, 0.01298f}, red_ap1{0.36193f, 0.06016f, 0.02552f},
    red_ap0{0.26435f, 0.07037f, 0.02380f}, red_2020{0.36993f, 0.05957f, 0.02296f}, red_p3{0.47880f, 0.03969f, 0.02322f},
    red_p3_levels{184, 56, 42};

io::Attribute interop(const std::string& id) { return text_attribute("colorInteropID", id); }
io::Attribute chromaticities(const std::vector<float>& xy) {
  return float_attribute("chromaticities", "chromaticities", xy);
}
const io::Attribute ap0_xy = chromaticities({0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f});

TestPart flat(const Rgb& color, const std::vector<io::Attribute>& attributes = {},
              SampleType type = SampleType::float32) {
  const float scale = is_integer(type) ? 255 : 1;
  return {small_frame, rgba({constant(color[0] / scale), constant(color[1] / scale), constant(color[2] / scale)}, type),
          "", attributes};
}

std::string png_of(const Rgb& levels, const PngChunks& chunks) {
  return png_file(1, 8, 2, packed_bits({levels.begin(), levels.end()}, 8), chunks);
}
std::string codes(char primaries, char transfer) { return {primaries, transfer, 0, 1}; }

/// The largest difference at a pixel, in 8-bit levels if the file is of integers.
float distance(const Image& image, const Rgb& expected, int x = 0, int y = 0) {
  const float scale = is_integer(image.layout.channels[0].type) ? 255 : 1;
  float largest = 0;
  for (int c = 0; c < 3; ++c)
    largest = std::max(largest, std::abs(scale * image(std::string(1, "RGB"[c]), x, y) - expected[c]));
  return largest;
}

Image copied(const Workspace& work, const std::string& input, const std::string& output, const Words& flags = {}) {
  work.ok(copy(input, output) + flags);
  return load(work / output);
}

std::string value_of(const Image& image, const std::string& name) {
  const io::Attribute* found = image.layout.find(name);
  return found != nullptr ? found->bytes : "(none)";
}

std::string tag_of(const Workspace& work, const std::string& file) {
  return inspect(work, {file})["passes"]["beauty"]["color"].value("tag", "(none)");
}

}  // namespace

TEST_CASE("an EXR's tags are believed in their order, and it stays as it is in another EXR") {
  const Workspace work;
  const io::Attribute aces = io::number_attribute("acesImageContainerFlag", 1);
  const Rgb encoded{200 / 255.0f, 40 / 255.0f, 30 / 255.0f};
  const std::vector<std::pair<std::string, TestPart>> cases{
      {"(none)", flat(red_709)},
      {"colorInteropID", flat(red_ap1, {interop("lin_ap1_scene"), ap0_xy})},
      {"colorInteropID", flat(red_2020, {interop("studio:lin_rec2020_scene")})},
      {"colorInteropID", flat(encoded, {interop("srgb_rec709_scene")})},
      {"colorInteropID", flat(encoded, {interop("data")})},
      {"colorInteropID", flat({0.73716f, 0.11760f, 0.08949f}, {interop("g18_rec709_scene")})},
      {"chromaticities", flat(red_ap0, {interop("unknown"), ap0_xy})},
      {"chromaticities", flat({red_709[2], red_709[1], red_709[0]},
                              {chromaticities({0.15f, 0.06f, 0.3f, 0.6f, 0.64f, 0.33f, 0.3127f, 0.329f})})},
      {"acesImageContainerFlag", flat(red_ap0, {aces})},
      {"(none)", flat(red_709, {chromaticities(std::vector<float>(8))})}};
  for (const auto& one : cases) {
    INFO("case ", std::distance(cases.data(), &one));
    save(work / "a.exr", {one.second});
    CHECK(tag_of(work, "a.exr") == one.first);
    CHECK(distance(copied(work, "a.exr", "b.png"), red_levels) < 0.6);
    CHECK(largest_difference(copied(work, "a.exr", "b.exr"), load(work / "a.exr")) == 0);
    CHECK(distance(copied(work, "b.exr", "c.png"), red_levels) < 0.6);
  }
  save(work / "a.exr", {flat(red_ap1, {interop("lin_ap1_scene")})});
  CHECK(distance(copied(work, "a.exr", "b.tif"), red_709) < 1e-3);
  CHECK(work.ok({"inspect", "a.exr"}).out.find("linear, ap1 primaries (lin_ap1_scene), from its colorInteropID") !=
        std::string::npos);
  work.ok({"blur", "a.exr", "--crop", "0,0,4,4", "-o", "sheet.exr"});
  CHECK(value_of(load(work / "sheet.exr"), "colorInteropID") == "lin_ap1_scene");
}

TEST_CASE("a PNG's chunks are believed in the specification's order") {
  const Workspace work;
  using Chunk = PngChunks::value_type;
  const Chunk p3{"cICP", codes(12, 13)}, srgb{"sRGB", {0}}, linear{"gAMA", packed_bits({100000}, 32)},
      profile{"iCCP", png_profile(rgb_profile(p3_xy, srgb_curve))},
      p3_points{"cHRM", packed_bits({31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000}, 32)};
  const std::vector<std::pair<std::string, std::string>> cases{
      {"cICP", png_of(red_p3_levels, {p3, {"iCCP", png_profile(rgb_profile(srgb_xy, {1}))}, linear})},
      {"ICC profile", png_of(red_p3_levels, {{"cICP", codes(2, 2)}, profile, srgb, linear})},
      {"sRGB", png_of(red_levels, {srgb, linear, p3_points})},
      {"gAMA", png_of({188, 30, 23}, {{"gAMA", packed_bits({55556}, 32)}})},
      {"gAMA and cHRM", png_of({122, 10, 6}, {linear, p3_points})},
      {"cHRM", png_of(red_p3_levels, {p3_points})}};
  for (const auto& one : cases) {
    INFO(one.first);
    work.write("a.png", one.second);
    CHECK(tag_of(work, "a.png") == one.first);
    CHECK(distance(copied(work, "a.png", "b.tga"), red_levels) < 1.6);
  }
}

TEST_CASE("tags that are sRGB's but for rounding change no pixel") {
  const Workspace work;
  const Rgb dark{200, 9, 3};
  work.write("a.png", png_of(dark, {}));
  const Image plain = copied(work, "a.png", "b.exr");
  for (const PngChunks& chunks :
       std::vector<PngChunks>{{{"gAMA", packed_bits({45455}, 32)}},
                              {{"gAMA", packed_bits({45000}, 32)},
                               {"cHRM", packed_bits({31300, 32900, 64000, 33000, 30000, 60000, 15000, 6000}, 32)}},
                              {{"cICP", codes(1, 13)}},
                              {{"iCCP", png_profile(rgb_profile(srgb_xy, srgb_curve))}}}) {
    work.write("a.png", png_of(dark, chunks));
    const Image tagged = copied(work, "a.png", "b.exr");
    CHECK(largest_difference(tagged, plain) == 0);
    CHECK(tagged.layout.attributes == plain.layout.attributes);
  }
  save(work / "a.tif", {flat(red_709, {{"ICCProfile", "icc", rgb_profile(srgb_xy, srgb_curve)}})});
  CHECK(distance(copied(work, "a.tif", "b.exr"), red_709) == 0);
}

TEST_CASE("a display picture goes out as it came in, or as sRGB where its tag has no place") {
  const Workspace work;
  work.write("a.png", png_of(red_p3_levels, {{"cICP", codes(12, 13)}}));
  for (const Words& flags : {Words{}, {"--working-space", "linear"}, {"--metadata", "none"}}) {
    const Image same = copied(work, "a.png", "b.png", flags);
    CHECK(distance(same, red_p3_levels) < 0.01);
    CHECK(value_of(same, "cICP") == codes(12, 13));
    CHECK(value_of(same, "sRGB") == "(none)");
  }
  CHECK(distance(copied(work, "a.png", "b.tif"), red_levels) < 1.1);
  const Image linear = copied(work, "a.png", "b.exr");
  CHECK(distance(linear, red_p3) < 0.003);
  CHECK(value_of(linear, "colorInteropID") == "lin_p3d65_scene");
  CHECK(value_of(linear, "cICP") == "(none)");
}

TEST_CASE("ICC profiles of every kind") {
  const Workspace work;
  const std::vector<double> rec709_curve{1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081};
  const std::vector<std::pair<std::string, Rgb>> cases{
      {rgb_profile(p3_xy, srgb_curve), red_p3_levels},
      {rgb_profile(srgb_xy, {1.8}), {188, 30, 23}},
      {rgb_profile(srgb_xy, rec709_curve), {194, 24, 15}},
      {rgb_profile({0.15, 0.06, 0.3, 0.6, 0.64, 0.33, 0.3127, 0.329}, srgb_curve), {30, 40, 200}},
      {table_profile(false), {30, 40, 200}}};
  for (const auto& one : cases) {
    INFO("case ", std::distance(cases.data(), &one));
    save(work / "a.tif", {flat(one.second, {{"ICCProfile", "icc", one.first}}, SampleType::uint8)});
    work.ok(copy("a.tif", "b.exr"));
    CHECK(distance(copied(work, "b.exr", "c.png"), red_levels) < 2.1);
    for (const char* output : {"b.png", "b.jpg", "b.tif"}) {
      const Image same = copied(work, "a.tif", output);
      CHECK(distance(same, one.second) < 1.1);
      CHECK((value_of(same, "ICCProfile") == one.first));
    }
    if (&one != &cases.back())
      CHECK(distance(copied(work, "a.tif", "b.png", {"--working-space", "linear"}), one.second) < 0.01);
  }
  CHECK(distance(copied(work, source_file("tests/data/formats/linear.webp"), "b.png"), {124, 124, 124}) < 0.6);
  for (const auto& grey : {std::pair{1.8, 146.0f}, {2.2, 128.0f}}) {
    save(work / "a.tif", {{small_frame,
                           {{"Y", constant(128 / 255.0f), SampleType::uint8}},
                           "",
                           {{"ICCProfile", "icc", grey_profile(grey.first)}}}});
    const Image rgb = copied(work, "a.tif", "b.tif");
    CHECK(distance(rgb, {grey.second, grey.second, grey.second}) < 1.1);
    CHECK(value_of(rgb, "ICCProfile") == "(none)");
  }
  save(work / "a.tif", {flat(red_p3, {{"ICCProfile", "icc", rgb_profile(p3_xy, {1})}})});
  CHECK(distance(copied(work, "a.tif", "b.tif"), red_p3) == 0);
  CHECK(distance(copied(work, "b.tif", "c.png"), red_levels) < 0.6);
  CHECK(value_of(load(work / "c.png"), "ICCProfile") == "(none)");
}

TEST_CASE("an unknown tag is passed on, or fails the frame and names the flag") {
  const Workspace work;
  save(work / "a.exr", {flat(red_ap1, {interop("studio:lin_house_scene")})});
  CHECK(value_of(copied(work, "a.exr", "b.exr", {"--working-space", "linear"}), "colorInteropID") ==
        "studio:lin_house_scene");
  work.fails(copy("a.exr", "b.png"), 3, {"a.exr", "studio:lin_house_scene", "--input-colorspace"});
  work.fails({"outline", "a.exr", "--mask", ":R", "--color", "#ff0000", "-o", "c.exr"}, 3, {"--input-colorspace"});
  CHECK(work.limn(copy("a.exr", "b.png") + Words{"--dry-run"}).status == 3);
  CHECK_FALSE(work.has("b.png"));
  work.ok({"inspect", "a.exr", "--sheet", "sheet.png"});
  for (const char* name : {"lin_ap1_scene", "acescg"}) {
    CHECK(distance(copied(work, "a.exr", "b.png", {"--input-colorspace", name}), red_levels) < 0.6);
    CHECK(value_of(copied(work, "a.exr", "b.exr", {"--input-colorspace", name}), "colorInteropID") == "lin_ap1_scene");
  }
  CHECK(value_of(copied(work, "a.exr", "b.exr", {"--input-colorspace", "linear"}), "colorInteropID") == "(none)");
  work.fails(copy("a.exr", "b.png") + Words{"--input-colorspace", "house"}, 2, {"house", "--ocio-config"});

  work.write("pq.png", png_of(red_levels, {{"cICP", codes(9, 16)}}));
  CHECK(value_of(copied(work, "pq.png", "b.png"), "cICP") == codes(9, 16));
  work.fails(copy("pq.png", "b.jpg"), 3, {"pq.png", "cICP 9,16,0,1", "--input-colorspace"});
  save(work / "a.jpg", {flat(red_levels, {{"ICCProfile", "icc", "no profile"}}, SampleType::uint8)});
  CHECK(value_of(copied(work, "a.jpg", "b.jpg"), "ICCProfile") == "no profile");
  work.fails(copy("a.jpg", "b.exr"), 3, {"a.jpg", "ICC profile", "--input-colorspace"});
  work.fails(copy("a.jpg", "c.png"), 3, {"a.jpg", "ICC profile", "--input-colorspace"});
}

TEST_CASE("#rrggbb, plates and SVG are the same on screen in any working space, and masks are left alone") {
  const Workspace work;
  const Formula left = [](int x, int) { return x < 8 ? 1.0f : 0.0f; };
  save(work / "mask.exr", {{small_frame, {{"Y", left}}, "", {interop("g22_ap1_scene")}}});
  save(work / "half.exr", {{small_frame, {{"Y", constant(0.5f)}}, "", {interop("g22_ap1_scene")}}});
  save(work / "acescg.exr", {flat(red_ap1, {interop("lin_ap1_scene")})});
  save(work / "p3.png", {flat(red_p3_levels, {{"cICP", io::png_chunk_type, codes(12, 13)}}, SampleType::uint8)});
  save(work / "plain.png", {flat(red_levels, {}, SampleType::uint8)});
  for (const std::string beauty : {"acescg.exr", "p3.png", "plain.png"}) {
    INFO(beauty);
    const auto shown = [&](const Words& words) {  // TIFF has no room for any of these tags.
      work.ok(words + Words{beauty, "--mask", "mask.exr", "--type", "uint8", "-o", "b.tif"});
      return load(work / "b.tif");
    };
    CHECK(distance(shown({"outline", "--width", "4", "--color", "#c06030"}), {192, 96, 48}, 10, 4) < 0.6);
    for (const char* plate : {"acescg.exr", "p3.png", "plain.png"}) {
      CHECK(distance(shown({"glass", "--behind", plate, "--iterations", "0", "--distortion", "0"}), red_levels, 3, 4) <
            1.6);
    }
    work.ok({"ink", beauty, "--mask", "mask.exr", "--color", "#c06030", "-o", "b.svg"});
    CHECK(work.read("b.svg").find("#c06030") != std::string::npos);
  }
  work.ok({"ink", "acescg.exr", "--mask", "mask.exr", "--color", "0.36193,0.06016,0.02552", "-o", "b.svg"});
  CHECK(work.read("b.svg").find("#c8281e") != std::string::npos);
  CHECK(covered(work, {"acescg.exr", "--mask", "half.exr"}) == 64);
}

TEST_CASE("a lamp's edge keeps its alpha in a PNG, and light with no coverage still shows") {
  const Workspace work;
  const Formula coverage = [](int x, int) { return std::clamp(static_cast<float>(8 - x) / 50, 0.0f, 1.0f); };
  for (const float glare : {0.0f, 0.5f}) {
    const Formula lamp = [&](int x, int y) { return 40 * coverage(x, y) + glare; };
    save(work / "a.exr", {{small_frame, rgba({lamp, lamp, lamp, coverage})}});
    const Image png = copied(work, "a.exr", "b.png");
    CHECK(png("A", 2, 4) == doctest::Approx(0.12).epsilon(0.003));
    CHECK(png("A", 7, 4) == doctest::Approx(glare > 0 ? 1 : 0.02).epsilon(0.003));
    CHECK(png("A", 12, 4) == doctest::Approx(glare > 0 ? 0.735 : 0).epsilon(0.003));
  }
}

TEST_CASE("--input-alpha says how the beauty holds alpha") {
  const Workspace work;
  const Formula dim = constant(0.2f);
  save(work / "a.png", {{small_frame, rgba({dim, dim, dim, constant(0.4f)}, SampleType::uint8)}});
  CHECK(distance(copied(work, "a.png", "b.png"), {51, 51, 51}) < 0.01);
  CHECK(distance(copied(work, "a.png", "b.png", {"--input-alpha", "premultiplied"}), {127.5f, 127.5f, 127.5f}) < 0.6);
  save(work / "a.exr", {{small_frame, rgba({dim, dim, dim, constant(0.4f)})}});
  CHECK(distance(copied(work, "a.exr", "b.exr", {"--input-alpha", "straight"}), {0.08f, 0.08f, 0.08f}) < 1e-6);
}

TEST_CASE("a review picture names no path and no host") {
  const Workspace work;
  const Words secrets{"/shows/unannounced", "farm07", "SN12345"};
  TestPart part = cryptomatte_part("CryptoObject", {"Floor"});
  part.attributes.insert(part.attributes.end(),
                         {text_attribute("File", secrets[0]), text_attribute("DocumentName", secrets[0]),
                          text_attribute("Hostname", secrets[1]), text_attribute("HostComputer", secrets[1]),
                          text_attribute("Exif:BodySerialNumber", secrets[2]), text_attribute("owner", "A studio"),
                          text_attribute("Artist", "An artist"), text_attribute("comments", "A ball"),
                          float_attribute("pixelAspectRatio", "float", {2}), interop("lin_ap1_scene")});
  save(work / "a.exr", {part});
  const auto leaks = [&](const std::string& file) {
    return std::ranges::count_if(secrets,
                                 [&](const auto& word) { return work.read(file).find(word) != std::string::npos; });
  };
  for (const char* output : {"b.png", "b.jpg", "b.tif"}) {
    INFO(std::string(output));
    const Image usual = copied(work, "a.exr", output);
    CHECK(leaks(output) == 0);
    CHECK(value_of(usual, "owner") + value_of(usual, "Artist") + value_of(usual, "comments") ==
          "A studioAn artistA ball");
    work.ok({"matte", "a.exr", "--select", "Floor", "-o", output});
    CHECK(leaks(output) == 0);
    work.ok(copy("a.exr", output) + Words{"--metadata", "all"});
    CHECK(leaks(output) > 0);
    const Image bare = copied(work, "a.exr", output, {"--metadata", "none"});
    CHECK(value_of(bare, "owner") == "(none)");
    CHECK(io::pixel_aspect(bare.layout) == 2);
  }
  work.ok(copy("a.exr", "b.exr"));
  CHECK(leaks("b.exr") == 3);
  CHECK(value_of(copied(work, "a.exr", "b.exr", {"--metadata", "none", "--keep-passes"}), "colorInteropID") ==
        "lin_ap1_scene");
  CHECK(leaks("b.exr") == 0);
  CHECK(covered(work, {"b.exr", "--select", "F*"}) == 14);
}

TEST_CASE("OpenColorIO is used as oiiotool uses it" * doctest::skip(lacks_oiiotool())) {
  const Workspace work;
  work.write("config.ocio", R"(ocio_profile_version: 2
roles: {default: scene, scene_linear: scene}
displays:
  monitor:
    - !<View> {name: Film, colorspace: root, looks: Warm}
    - !<View> {name: Plain, colorspace: root}
    - !<View> {name: Raw, colorspace: raw}
  wall:
    - !<View> {name: Log, colorspace: log}
active_displays: [monitor]
active_views: [Film, Raw]
looks:
  - !<Look> {name: Warm, process_space: scene, transform: !<CDLTransform> {slope: [1.2, 1, 0.7]}}
  - !<Look> {name: Dark, process_space: log, transform: !<CDLTransform> {slope: [0.8, 0.8, 0.8]}}
colorspaces:
  - !<ColorSpace> {name: scene}
  - !<ColorSpace> {name: raw, isdata: true}
  - !<ColorSpace> {name: root, to_scene_reference: !<ExponentTransform> {value: [2, 2, 2, 1]}}
  - !<ColorSpace> {name: log, aliases: [house_log_scene], to_scene_reference: !<ExponentTransform> {value: [3, 3, 3, 1]}}
  - !<ColorSpace> {name: ACEScg, to_scene_reference: !<MatrixTransform> {matrix: [1.7, -0.6, -0.1, 0, -0.1, 1.1, 0, 0, 0, -0.1, 1.1, 0, 0, 0, 0, 1]}}
)");
  const Rgb color{0.5f, 0.3f, 0.2f};
  save(work / "a.exr", {flat(color)});
  save(work / "acescg.exr", {flat(color, {interop("lin_ap1_scene")})});
  save(work / "house.exr", {flat(color, {interop("studio:house_log_scene")})});
  save(work / "data.exr", {flat(color, {interop("data")})});
  const auto check = [&](const std::string& ours, const std::string& theirs, const std::string& output = "b.png") {
    INFO(ours);
    const Outcome outcome = work.shell(
        fmt::format("export OCIO=config.ocio; limn blur {} --mix 0 -o {}; oiiotool a.exr {} -d float -o c.tif", ours,
                    output, theirs));
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(largest_difference(load(work / output), load(work / "c.tif")) < 0.6 / 255);
  };
  const std::string plain = " --ociodisplay:from=scene monitor Plain";
  check("a.exr --ocio-view Film", "--ociodisplay:from=scene monitor Film");
  check("a.exr --ocio-view Plain --exposure=-1", "--mulc 0.5" + plain);
  check("a.exr --ocio-display wall --ocio-view Log", "--colorconvert scene log");
  check("a.exr --ocio-look None", plain);
  check("a.exr --ocio-look Dark", "--ociolook:from=scene:to=scene Dark" + plain);
  check("a.exr --ocio-view Raw --ocio-look Dark --exposure 1", "--ociodisplay:from=scene monitor Raw");
  check("a.exr --input-colorspace raw --ocio-look Dark --exposure 1", "--ociodisplay:from=raw monitor Film");
  check("data.exr --ocio-look Dark --exposure 1", "--ociodisplay:from=raw monitor Film");
  check("a.exr --input-colorspace log", "--colorconvert log scene", "b.exr");
  check("acescg.exr --ocio-view Plain", "--ociodisplay:from=ACEScg monitor Plain");
  check("house.exr --ocio-view Plain --working-space linear", "--ociodisplay:from=log monitor Plain");
  check("a.exr --input-colorspace srgb", "");
  check("a.exr --input-colorspace srgb_rec709_scene", "");
  CHECK(work.shell("OCIO= limn blur a.exr --input-colorspace linear -o b.png").status == 0);

  work.write("config.ocio",
             "ocio_profile_version: 1\nroles: {default: a, scene_linear: a}\n"
             "displays: {monitor: [!<View> {name: Plain, colorspace: a}]}\ncolorspaces: [!<ColorSpace> {name: a}]\n");
  work.fails(copy("acescg.exr", "c.png") + Words{"--ocio-config", "config.ocio"}, 3,
             {"acescg.exr", "--input-colorspace"});
}

TEST_CASE("the movie of the manual and of the example plays in the right colours") {
  const Workspace work;
  const auto side = [](float left, float right) -> Formula {
    return [=](int x, int) { return x < 32 ? left : right; };
  };
  save(work / "a.exr", {{{0, 0, 65, 33}, rgba({side(0, 0.25f), side(1, 0), constant(0), side(1, 0.25f)})}});
  for (const char* source : {"docs/batches.md", "examples/shot/deliver.sh"}) {
    const std::string text = work.read(source_file(source));
    const std::size_t start = text.find("ffmpeg -v"), end = text.rfind(' ', text.find(".mp4", start));
    const Outcome outcome = work.shell("rm -f a.mp4; limn blur a.exr --mix 0 --format png -o - | " +
                                       text.substr(start, end - start) + R"( a.mp4
      ffprobe -v error -show_entries stream=color_range,color_space,color_primaries -of csv=p=0 a.mp4
      ffmpeg -v error -y -i a.mp4 -vf scale=in_color_matrix=bt709:flags=accurate_rnd+full_chroma_int played.png)");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(outcome.out == "tv,bt709,bt709\n");
    CHECK(distance(load(work / "played.png"), {0, 255, 0}, 8, 8) < 3.1);
    CHECK(distance(load(work / "played.png"), {64, 0, 0}, 50, 8) < 3.1);
  }
}

}  // namespace cli_color
