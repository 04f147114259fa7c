#include "tests/cli/pass_files.h"
#include "tests/support/raw_files.h"

namespace cli_output {

using namespace limn;
using namespace limn::test;

namespace {

Words no_op(const std::string& input, const std::string& output) { return {"blur", input, "--mix", "0", "-o", output}; }

float srgb(float linear) {
  return linear <= 0.0031308f ? 12.92f * linear : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
}
bool near(float a, float b, float levels = 0.6f) { return std::abs(a - b) <= levels / 255; }

std::vector<TestChannel> noisy(SampleType type) { return rgba({noise(1), noise(2), noise(3), noise(4)}, type); }

/// Straight colour 0.5, 0.2, 0, half covered.
TestPart half_covered() { return {small_frame, rgba({constant(0.25f), constant(0.1f), constant(0), constant(0.5f)})}; }

/// An opaque object with the index 1, alone on transparency.
TestPart lone_object() {
  TestPart part{
      {20, 20, 28, 28}, rgba({constant(0.8f), constant(0.4f), constant(0.1f), constant(1)}), "", {}, {0, 0, 48, 48}};
  part.channels.push_back({"id", constant(1)});
  return part;
}

const std::vector<io::Attribute> metadata{
    float_attribute("chromaticities", "chromaticities", {0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32f, 0.34f}),
    float_attribute("pixelAspectRatio", "float", {1.5f}),
    text_attribute("shot", "ab_010"),
    {"timeCode", "timecode", std::string("\x04\x03\x02\x01\0\0\0\0", 8)}};

bool has_metadata(const Image& image) {
  return std::all_of(metadata.begin(), metadata.end(), [&](const io::Attribute& attribute) {
    return image.layout.find(attribute.name) != nullptr && *image.layout.find(attribute.name) == attribute;
  });
}

}  // namespace

TEST_CASE("an EXR keeps its windows, type, pixels and metadata") {
  const Workspace work;
  const Box data{-5, -3, 20, 12};
  for (const Box& display : {data, Box{0, 0, 10, 8}, Box{-9, -9, 40, 30}, Box{30, 0, 40, 12}}) {
    save(work / "a.exr", {{data, noisy(SampleType::half), "", metadata, display}}, "none");
    work.ok(no_op("a.exr", "new/folder/b.exr"));
    const Image image = load(work / "new/folder/b.exr");
    CHECK(image.layout.display == display);
    CHECK(largest_difference(image, load(work / "a.exr")) == 0);
    CHECK(image.layout.channels[0].type == SampleType::half);
    CHECK(image.layout.compression == "zip");
    CHECK(has_metadata(image));
  }
}

TEST_CASE("passes and their attributes are dropped, and grey becomes RGB") {
  const Workspace work;
  TestPart part = cryptomatte_part("CryptoObject", {"Floor"});
  part.channels.erase(part.channels.begin() + 1, part.channels.begin() + 4);
  part.channels[0].name = "Y";
  save(work / "a.exr", {part});
  work.ok(no_op("a.exr", "b.exr"));
  CHECK(load(work / "b.exr").channels.size() == 3);
  CHECK(load(work / "b.exr")("B", 0, 0) == 0.577f);
  CHECK(work.read("b.exr").find("cryptomatte") == std::string::npos);
  work.ok(no_op("a.exr", "b.exr") + Words{"--keep-passes"});
  CHECK(load(work / "b.exr")("B", 0, 0) == 0.577f);
  CHECK(covered(work, {"b.exr", "--select", "F*"}) == 14);
}

TEST_CASE("a glow grows the data window as far as the canvas, and kept passes are padded") {
  const Workspace work;
  save(work / "a.exr", {lone_object()});
  work.ok({"glow", "a.exr", "--select", "1", "--spread", "1", "--iterations", "1", "--keep-passes", "-o", "b.exr"});
  const Image image = load(work / "b.exr");
  CHECK(image.layout.data == lone_object().data.grown(3));
  CHECK(image("R", 18, 24) > 0);
  CHECK(image.sum("id") == 64);
  work.ok({"glow", "a.exr", "--select", "1", "-o", "c.exr"});
  CHECK(load(work / "c.exr").layout.data == lone_object().display);
}

TEST_CASE("--keep-passes changes the beauty and no other bit") {
  const Workspace work;
  const Formula any_bits = [](int x, int y) {
    return bits(0x7f800001U + 0x01234567U * static_cast<unsigned>(x + 16 * y));
  };
  const TestPart other{
      {2, 1, 9, 30}, {{"Z", any_bits}, {"id", any_bits, SampleType::uint32}}, "data", metadata, small_frame};
  TestPart beauty{small_frame, rgba({noise(1), noise(2), noise(3)}, SampleType::half, "V.Combined."), "V", metadata};
  beauty.channels.push_back({"V.Normal.Y", any_bits});
  save(work / "a.exr", {other, beauty});
  work.ok({"blur", "a.exr", "--keep-passes", "-o", "b.exr"});
  for (const int part : {0, 1}) {
    const Image before = load(work / "a.exr", part), after = load(work / "b.exr", part);
    CHECK(after.layout.channels == before.layout.channels);
    CHECK(after.layout.attributes == before.layout.attributes);
    CHECK(after.layout.name == before.layout.name);
    for (const auto& channel : before.channels)
      CHECK(same_bits(channel.second, after.channels.at(channel.first)) != channel.first.starts_with("V.Combined"));
  }
  work.ok({"sobel", "a.exr", "--keep-passes", "--isolate", "-o", "b.exr"});
  CHECK(load(work / "b.exr", 1).channels.contains("V.Combined.A"));
  work.fails(no_op("a.exr", "c.exr") + Words{"--keep-passes", "--compression", "dwaa"}, 2, {"--keep-passes", "lossy"});
  work.fails(no_op("a.exr", "c.png") + Words{"--keep-passes"}, 2, {"--keep-passes", "EXR"});
  work.fails(no_op("a.exr", "c.exr") + Words{"--keep-passes", "--beauty", ":G"}, 3, {"a.exr", "--beauty"});
}

TEST_CASE("integer files are sRGB with straight alpha, and hold the display window") {
  const Workspace work;
  TestPart part = half_covered();
  part.display = {-4, -2, 12, 6};
  save(work / "a.exr", {part});
  for (const Words& output : {Words{"b.png"},
                              {"b.tga"},
                              {"b.tif", "--type", "uint8"},
                              {"b.tif", "--type", "uint16", "--compression", "lzw"}}) {
    INFO(output.back());
    work.ok(Words{"blur", "a.exr", "--mix", "0", "-o"} + output);
    const Image image = load(work / output[0]);
    CHECK(image.layout.data == small_frame);
    CHECK(image("A", 3, 1) == 0);
    CHECK(near(image("R", 4, 2), srgb(0.5f)));
    CHECK(near(image("A", 4, 2), 0.5f));
  }
  work.ok(no_op("b.tif", "c.exr"));
  CHECK(near(load(work / "c.exr")("G", 4, 2), 0.1f, 0.01f));
}

TEST_CASE("a float TIFF is linear, and a JPEG is over black") {
  const Workspace work;
  save(work / "a.exr", {half_covered()});
  work.ok(no_op("a.exr", "b.tif"));
  CHECK(largest_difference(load(work / "b.tif"), load(work / "a.exr")) == 0);
  work.ok(no_op("a.exr", "b.jpg") + Words{"--compression", "jpeg:95"});
  CHECK(near(load(work / "b.jpg")("R", 4, 4), srgb(0.25f), 2));
}

TEST_CASE("a half-transparent PNG keeps its bytes through a no-op") {
  const Workspace work;
  for (const SampleType type : {SampleType::uint8, SampleType::uint16}) {
    TestPart part{{0, 0, 64, 64}, noisy(type)};
    part.channels[3].formula = [](int x, int y) { return x < 4 ? 0 : noise(4)(x, y); };
    save(work / "a.png", {part});
    work.ok(no_op("a.png", "b.png") + Words{"--working-space", type == SampleType::uint8 ? "linear" : "stored"});
    CHECK(largest_difference(load(work / "a.png"), load(work / "b.png")) == 0);
  }
}

TEST_CASE("light over transparency is as bright in a PNG as in an EXR, with no dark fringe over white") {
  const Workspace work;
  save(work / "a.exr", {lone_object()});
  for (const char* output : {"b.exr", "b.png"})
    work.ok({"glow", "a.exr", "--select", "1", "--color", "1,0.5,0.1", "-o", output});
  const Image exr = load(work / "b.exr"), png = load(work / "b.png");
  CHECK(png("A", 18, 24) > 0.1);
  float worst_over_black = 0, darkest_over_white = 1;
  for (int i = 0; i < 20 * 48; ++i) {
    const int x = i % 20, y = i / 20;
    for (const char* c : {"R", "G", "B"})
      worst_over_black = std::max(worst_over_black, std::abs(png(c, x, y) * png("A", x, y) - srgb(exr(c, x, y))));
    darkest_over_white = std::min(darkest_over_white, 1 + (png("R", x, y) - 1) * png("A", x, y));
  }
  CHECK(worst_over_black < 1.5 / 255);
  CHECK(darkest_over_white > 0.99);
}

TEST_CASE("paint over transparency keeps its colour and its coverage in a PNG") {
  const Workspace work;
  save(work / "a.exr", {lone_object()});
  work.ok({"outline", "a.exr", "--select", "1", "--width", "4", "--color", "#40404080", "-o", "b.png"});
  const Image png = load(work / "b.png");
  CHECK(near(png("R", 18, 24), 64.0f / 255));
  CHECK(near(png("A", 18, 24), 128.0f / 255));
}

TEST_CASE("what describes linear values stays with them, and goes no further") {
  const Workspace work;
  const io::Attribute profile{"ICCProfile", "icc", rgb_profile(srgb_xy, srgb_curve)};
  const auto has = [&](const char* file, const char* name) { return load(work / file).layout.find(name) != nullptr; };
  save(work / "a.tif", {{small_frame, noisy(SampleType::float32), "", {profile}}});
  for (const char* output : {"b.tif", "b.jpg", "b.exr"}) work.ok(no_op("a.tif", output));
  CHECK(has("b.tif", "ICCProfile"));
  CHECK_FALSE(has("b.jpg", "ICCProfile"));
  CHECK_FALSE(has("b.exr", "ICCProfile"));
  save(work / "a.tif", {{small_frame, noisy(SampleType::uint16), "", {profile}}});
  work.ok(no_op("a.tif", "b.tif") + Words{"--input-colorspace", "linear"});
  CHECK_FALSE(has("b.tif", "ICCProfile"));

  const io::Attribute flag{"acesImageContainerFlag", "int", std::string("\1\0\0\0", 4)};
  save(work / "a.exr",
       {{small_frame, noisy(SampleType::half), "", {flag, text_attribute("colorInteropID", "lin_ap0_scene")}}}, "none");
  for (const Words& more : {Words{}, Words{"--keep-passes"}}) {
    work.ok(no_op("a.exr", "b.exr") + more);
    CHECK(has("b.exr", "colorInteropID"));
    CHECK_FALSE(has("b.exr", "acesImageContainerFlag"));
    work.ok(no_op("a.exr", "b.exr") + more + Words{"--compression", "none"});
    CHECK(has("b.exr", "acesImageContainerFlag"));
  }
  work.ok(no_op("a.exr", "b.png"));
  CHECK_FALSE(has("b.png", "colorInteropID"));
}

TEST_CASE("--dither keeps a gradient's mean, and leaves alpha and exact levels alone") {
  const Workspace work;
  const auto level = [](int x) { return 40 + static_cast<float>(x) / 32; };
  const auto linear = [](float of_255) { return std::pow((of_255 / 255 + 0.055f) / 1.055f, 2.4f); };
  const Formula ramp = [&](int x, int) { return 0.7f * linear(level(x)); },
                exact = [&](int, int y) { return 0.7f * linear(128.0f + y); };
  save(work / "a.exr", {{{0, 0, 67, 128}, rgba({ramp, exact, constant(0), constant(0.7f)})}});
  work.ok(no_op("a.exr", "plain.png"));
  work.ok(no_op("a.exr", "b.png") + Words{"--dither"});
  const Image image = load(work / "b.png"), plain = load(work / "plain.png");
  for (int x = 0; x < 67; ++x) {
    float mean = 0;
    for (int y = 0; y < 128; ++y) mean += image("R", x, y) / 128;
    CHECK(near(mean, level(x) / 255, 0.1f));
  }
  CHECK(near(largest_difference(image.channels.at("R"), plain.channels.at("R")), 1.0f / 255, 0.01f));
  for (const char* still : {"G", "B", "A"}) CHECK(same_bits(image.channels.at(still), plain.channels.at(still)));
  CHECK(work.ok(no_op("a.exr", "-") + Words{"--dither", "--format", "png", "--threads", "1"}).out ==
        work.read("b.png"));
  CHECK(work.ok(no_op("a.exr", "b.exr") + Words{"--dither"}).says("only to 8-bit"));
}

TEST_CASE("--exposure scales linear light on its way to a display file") {
  const Workspace work;
  save(work / "a.exr", {half_covered()});
  work.ok(no_op("a.exr", "b.png") + Words{"--exposure=-1", "--type", "uint16"});
  CHECK(near(load(work / "b.png")("R", 0, 0), srgb(0.25f), 0.01f));
  work.ok(no_op("b.png", "c.png") + Words{"--exposure", "1.5"});
  CHECK(near(load(work / "c.png")("R", 0, 0), srgb(std::sqrt(0.5f)), 0.02f));
  CHECK(near(load(work / "c.png")("A", 0, 0), 0.5f));
  CHECK(work.ok(no_op("a.exr", "b.exr") + Words{"--exposure", "1"}).says("--exposure applies only"));
  CHECK(load(work / "b.exr")("R", 0, 0) == 0.25f);
}

TEST_CASE("a config's looks, aliases and own sRGB are used") {
  const Workspace work;
  work.write("config.ocio", R"(ocio_profile_version: 2
roles: {default: scene, scene_linear: scene}
displays:
  monitor:
    - !<View> {name: Film, colorspace: scene}
looks:
  - !<Look> {name: Film - Dark, process_space: scene, transform: !<ExponentTransform> {value: [2, 2, 2, 1]}}
colorspaces:
  - !<ColorSpace> {name: scene}
  - !<ColorSpace> {name: Linear, to_scene_reference: !<CDLTransform> {slope: [0.5, 0.5, 0.5]}}
  - !<ColorSpace> {name: texture, aliases: [sRGB, cube], to_scene_reference: !<ExponentTransform> {value: [3, 3, 3, 1]}}
)");
  save(work / "a.exr", {half_covered()});
  const Words run = no_op("a.exr", "b.png") + Words{"--ocio-config", "config.ocio"};
  const auto red_after = [&](const Words& flags) {
    work.ok(run + flags);
    return load(work / "b.png")("R", 0, 0);
  };
  CHECK(near(red_after({"--ocio-look", "None"}), 0.5f));
  CHECK(near(red_after({"--ocio-look", "film - dark"}), 0.25f));
  CHECK(near(red_after({"--ocio-look", "Dark", "--exposure=-1"}), 0.0625f));
  CHECK(near(red_after({"--input-colorspace", "Linear"}), 0.25f));
  CHECK(near(red_after({"--input-colorspace", "cube", "--exposure", "2"}), 0.5f));
  CHECK(near(red_after({"--input-colorspace", "sRGB"}), 0.125f));
  CHECK(near(red_after({"--input-colorspace", "sRGB", "--working-space", "linear"}), 0.125f));
  work.fails(run + Words{"--ocio-look", "Pale"}, 2, {"--ocio-look", "Film - Dark"});
  work.fails(run + Words{"--input-colorspace", "log"}, 2, {"--input-colorspace", "texture"});

  for (const char* version : {"2.99", "99"}) {
    work.write("config.ocio", std::string("ocio_profile_version: ") + version + "\n");
    work.fails(run, 2, {"too new", "conda-forge"});
  }
  const Outcome built_in = work.limn(no_op("a.exr", "b.png") + Words{"--ocio-config", "ocio://default"});
  CHECK((built_in.status == 0 || (built_in.status == 2 && built_in.says("2.1") && built_in.says("no built-in"))));
}

TEST_CASE("an OpenColorIO view replaces sRGB, and $OCIO alone does nothing") {
  const Workspace work;
  work.write("config.ocio", R"(ocio_profile_version: 1
roles: {default: linear, scene_linear: linear}
displays:
  monitor:
    - !<View> {name: Root, colorspace: root}
    - !<View> {name: Raw, colorspace: linear}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace> {name: root, to_reference: !<ExponentTransform> {value: [2, 2, 2, 1]}}
)");
  save(work / "a.exr", {half_covered()});
  const auto red_after = [&](const std::string& file, const std::string& flags) {
    REQUIRE(work.shell("OCIO=config.ocio limn blur a.exr --mix 0 -o " + file + " " + flags).status == 0);
    return load(work / file)("R", 0, 0);
  };
  CHECK(near(red_after("b.png", ""), srgb(0.5f)));
  CHECK(near(red_after("b.tif", "--ocio-config config.ocio"), std::sqrt(0.5f)));
  CHECK(near(red_after("b.png", "--ocio-view raw --input-colorspace root"), 0.25f));
  CHECK(work.ok(no_op("a.exr", "b.exr") + Words{"--ocio-config", "config.ocio"}).says("stays linear"));
  work.fails(no_op("a.exr", "c.png") + Words{"--ocio-config", "config.ocio", "--ocio-view", "Film"}, 2,
             {"--ocio-view", "Root, Raw"});
}

TEST_CASE("NaN and infinity are filled from their neighbours, or fail under --strict") {
  const Workspace work;
  const Formula spotted = [](int x, int y) { return y != 4 ? 0.5f : x == 3 ? NAN : x == 4 ? INFINITY : 0.5f; };
  save(work / "a.exr", {{small_frame, rgba({spotted, spotted, constant(0.5f)})}});
  work.fails({"blur", "a.exr", "-o", "b.exr", "--strict"}, 3, {"a.exr", "4 colour values", "--strict"});
  CHECK_FALSE(work.has("b.exr"));
  CHECK(work.ok({"blur", "a.exr", "-o", "b.exr"}).says("4 colour values"));
  CHECK(largest_difference(load(work / "b.exr").channels.at("R"), draw(small_frame, constant(0.5f))) < 1e-6);
}

TEST_CASE("files hold no time of writing, and a pipe carries the same bytes") {
  const Workspace work;
  save(work / "a.exr", {{{0, 0, 300, 300}, noisy(SampleType::half)}});
  for (const std::string format : {"exr", "png", "tiff", "jpeg"}) {
    work.ok({"blur", "a.exr", "-o", "b." + format, "--threads", "1"});
    CHECK(work.shell("cat a.exr | limn blur - -o - --threads 3 --format " + format).out == work.read("b." + format));
    const Image image = load(work / ("b." + format));
    CHECK(image.layout.find("capDate") == nullptr);
  }
}

TEST_CASE("what a format cannot do is refused before anything is written") {
  const Workspace work;
  save(work / "a.exr", {half_covered()});
  work.fails(no_op("a.exr", "b.gif"), 2, {"b.gif", "png"});
  work.fails(no_op("a.exr", "b.png") + Words{"--type", "half"}, 2, {"--type", "uint16"});
  work.fails(no_op("a.exr", "b.png") + Words{"--format", "exr"}, 2, {"--format"});
  work.fails(no_op("a.exr", "b.exr") + Words{"--compression", "zip:12"}, 2, {"--compression"});
  work.fails(no_op("a.exr", "./a.exr"), 2, {"--overwrite-input"});
  CHECK(work.list(".") == Words{"a.exr"});
  work.ok(no_op("a.exr", "a.exr") + Words{"--overwrite-input", "--type", "half"});
  CHECK(load(work / "a.exr").layout.channels[0].type == SampleType::half);
}

}  // namespace cli_output
