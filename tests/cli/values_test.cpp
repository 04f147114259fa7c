#include <cfloat>

#include "tests/cli/loaded_frame.h"

namespace cli_values {

using namespace limn;
using namespace limn::test;

namespace {

Formula wall_before(float background) {
  return [background](int x, int) { return x < 10 ? 4 : background; };
}

/// The ray of a pixel under a 90 degree lens, at a planar depth of 1.
std::array<float, 3> ray(int x, int y) {
  return {(static_cast<float>(x) - 7.5f) / 8, (3.5f - static_cast<float>(y)) / 8, -1};
}
float length(const std::array<float, 3>& v) { return std::hypot(v[0], v[1], v[2]); }

TestPart normals(const std::string& prefix, float x, float y, float z, SampleType type = SampleType::float32) {
  return {small_frame, rgba({constant(x), constant(y), constant(z)}, type, prefix)};
}

/// Four objects of 32 pixels each.
Formula stripes(const std::array<float, 4>& values) {
  return [values](int x, int) { return values.at(x / 4); };
}

}  // namespace

TEST_CASE("every convention for the background gives the same depth") {
  const Workspace work;
  const Plane expected = draw(small_frame, wall_before(kernels::background_depth));
  for (const float background : {0.0f, -1.0f, 1e9f, 1e10f, 10000007168.0f, 3e38f, INFINITY, -INFINITY, NAN}) {
    for (const SampleType type : {SampleType::float32, SampleType::half}) {  // Half holds 65504 for the large ones.
      save(work / "a.exr", {{small_frame, {{"Z", wall_before(background), type}}}});
      CHECK_MESSAGE(same_bits(LoadedFrame(work / "a.exr").depth(), expected), background);
    }
  }
  save(work / "a.exr", {{small_frame, {{"Z", wall_before(100)}}}});
  CHECK(same_bits(LoadedFrame(work / "a.exr", {{"far", "100"}}).depth(), expected));
  save(work / "a.exr", {{{0, 0, 10, 8}, {{"Z", constant(4)}}, "", {}, small_frame}});
  CHECK(same_bits(LoadedFrame(work / "a.exr").depth(), expected));
}

TEST_CASE("ray and inverse depth become planar") {
  const Workspace work;
  const Plane expected = draw(small_frame, wall_before(kernels::background_depth));
  save(work / "a.exr", {{small_frame, {{"Z", [](int x, int) { return x < 10 ? 0.25f : 0; }}}}});
  CHECK(same_bits(LoadedFrame(work / "a.exr", {{"depth-type", "inverse"}}).depth(), expected));

  const Formula distance = [](int x, int y) { return x < 10 ? 4 * length(ray(x, y)) : 0; };
  const Flags lens{{"hfov", "90"}};
  save(work / "a.exr", {{small_frame, {{"Z", distance}, {"Y", constant(1)}}}});
  CHECK(largest_difference(LoadedFrame(work / "a.exr", {{"depth-type", "ray"}, {"hfov", "90"}}).depth(), expected) <
        1e-5);
  work.fails({"edges", "a.exr", "-o", "b.exr", "--depth-type", "ray"}, 3, {"a.exr", "--hfov"});
  for (const char* name : {"hitdist.Z", "depth.T", "mine.T"}) {  // These say that they are ray depth.
    save(work / "a.exr", {{small_frame, {{name, distance}}}});
    CHECK(largest_difference(LoadedFrame(work / "a.exr", lens).depth(), expected) < 1e-5);
    CHECK(LoadedFrame(work / "a.exr").warned.find("--hfov") != std::string::npos);
  }
  save(work / "a.exr", {{small_frame,
                         {{"hitdist.Z", distance}, {"Z", constant(1)}},
                         "",
                         {float_attribute("CameraFov", "float", {90})}}});
  CHECK(largest_difference(LoadedFrame(work / "a.exr", {{"depth", ":hitdist"}}).depth(), expected) < 1e-5);
}

TEST_CASE("normals are the same in either range, and of length 1") {
  const Workspace work;
  const std::array expected{0.6f, 0.0f, -0.8f};
  save(work / "a.exr", {normals("N.", 0.57f, 0, -0.76f)});
  CHECK(LoadedFrame(work / "a.exr").distance_from(expected) < 1e-6);
  CHECK(LoadedFrame(work / "a.exr").warned.empty());
  save(work / "a.exr", {normals("N.", 0.8f, 0.5f, 0.1f)});
  CHECK(LoadedFrame(work / "a.exr", {{"normal-range", "unit"}}).distance_from(expected) < 1e-6);
  save(work / "n.png", {normals("", 0.8f, 0.5f, 0.1f, SampleType::uint16)});
  CHECK(LoadedFrame(work / "a.exr", {{"normal", "n.png"}}).distance_from(expected) < 1e-4);
  save(work / "a.exr", {normals("N.", 0.5f, 0.5f, 1)});
  CHECK(LoadedFrame(work / "a.exr").warned.find("far from unit length; check --normal and --normal-range") !=
        std::string::npos);
}

TEST_CASE("world normals with a camera refract as view normals do") {
  const Workspace work;
  for (TestPart part : {normals("N.", 0.6f, -0.64f, 0.48f), normals("N.", 0.6f, 0.48f, 0.64f)}) {
    const bool is_world = part.channels[1].formula(0, 0) < 0;
    part.channels.push_back({"Y", noise(1)});
    part.channels.push_back({"mask", constant(1)});
    save(work / "a.exr", {part});
    work.ok(Words{"glass", "a.exr", "--mask", ":mask", "--distortion", "2", "-o", is_world ? "world.exr" : "view.exr"} +
            (is_world ? Words{"--camera-rotation", "1,0,0,0,0,1,0,-1,0"} : Words{"--normal-space", "view"}));
  }
  CHECK(largest_difference(load(work / "world.exr"), load(work / "view.exr")) < 1e-5);
}

TEST_CASE("a name that means view space counts, even when it is asked for") {
  const Workspace work;
  for (const auto& entry : {std::pair{"N_camera", 0.8f}, {"Denoising Normal", -0.8f}}) {
    const std::string name = entry.first;
    TestPart part = normals(name + ".", 0.6f, 0, entry.second);
    for (const TestChannel& channel : normals("N.", 0, 0, 1).channels) part.channels.push_back(channel);
    save(work / "a.exr", {part});
    const LoadedFrame surface(work / "a.exr", {{"normal", ":" + name}});
    CHECK(surface.scene.normals->in_view_space);
    CHECK(surface.distance_from({0.6f, 0, 0.8f}) < 1e-6);
  }
}

TEST_CASE("V-Ray's normals, which are relative to each ray, become those of a flat wall") {
  const Workspace work;
  // The wall's right end faces away.
  const auto component = [](int c, float sign) -> Formula {
    return [=](int x, int y) { return (x > 10 ? -sign : sign) * ray(x, y).at(c) / length(ray(x, y)); };
  };
  save(work / "a.exr", {{small_frame,
                         rgba({component(0, 1), component(1, -1), component(2, 1)}, SampleType::float32, "normals."),
                         "",
                         {text_attribute("vrayInfo/version", "3"), float_attribute("cameraFov", "float", {90})}}});
  const LoadedFrame surface(work / "a.exr");
  CHECK(surface.distance_from({0, 0, 1}, 0, 0) < 1e-5);
  CHECK(surface.distance_from({0, 0, 1}, 13, 6) < 1e-5);
}

TEST_CASE("Unity's packed pass gives depth and view normals, and its alpha is data") {
  const Workspace work;
  save(work / "a.png",
       {{small_frame, rgba({constant(0.6f), constant(0.4f), constant(0.2f), constant(0.4f)}, SampleType::uint8)}});
  const LoadedFrame surface(work / "a.png", {{"depth-normal", "a.png"}, {"far", "100"}});
  const float p = 1.7777f * 0.2f, g = 2 / (2 * p * p + 1);
  CHECK(*surface.depth().at(0, 0) == doctest::Approx(100 * (0.2 + 0.4 / 255)));
  CHECK(surface.distance_from({g * p, -g * p, g - 1}) < 1e-5);
}

TEST_CASE("IDs are compared in their own type") {
  const Workspace work;
  const auto pixels_of = [&](const std::string& file, const TestChannel& channel, const std::string& index) {
    save(work / file, {{small_frame, {channel}}});
    return covered(work, {file, "--id", file, "--select", index});
  };
  CHECK(pixels_of("a.exr", {"ID", stripes({bits(0), bits(7), bits(4000000000), bits(4000000001)}), SampleType::uint32},
                  "4000000001") == 32);
  CHECK(pixels_of("a.exr", {"id", stripes({0, 7, 8, 16777216})}, "7,16777216") == 64);
  CHECK(pixels_of("a.exr", {"id", stripes({bits(0), bits(1), bits(2), bits(3)})}, "2") == 32);
  CHECK(pixels_of("a.exr", {"id", stripes({-1, -1, 1, 2})}, "*") == 64);
  CHECK(pixels_of("a.exr", {"id", stripes({FLT_MAX, INFINITY, 1, 2})}, "*") == 64);
  CHECK(pixels_of("a.png", {"Y", stripes({0, 1 / 255.0f, 2 / 255.0f, 1}), SampleType::uint8}, "2") == 32);
  CHECK(pixels_of("a.png", {"Y", stripes({0, 300 / 65535.0f, 301 / 65535.0f, 1}), SampleType::uint16}, "301") == 32);
}

TEST_CASE("an ID colour is matched as stored, or as a renderer would have linearised it") {
  const Workspace work;
  for (const auto& entry : {std::pair{"a.png", 128 / 255.0f}, {"a.exr", 128 / 255.0f}, {"a.exr", 0.21586f}}) {
    const std::string file = entry.first;
    save(work / file, {{small_frame, rgba({stripes({0, 1, 1, 0}), stripes({0, 0, entry.second, 1}), constant(0)},
                                          file == "a.png" ? SampleType::uint8 : SampleType::half)}});
    CHECK(covered(work, {file, "--id", file, "--select", "#FF8000"}) == 32);
  }
}

TEST_CASE("IDs that were filtered or rounded give a warning") {
  const Workspace work;
  const auto warnings_for = [&](const TestChannel& channel) {
    save(work / "a.exr", {{{0, 0, 64, 64}, {channel}}});
    return work.ok({"matte", "a.exr", "--select", "2", "-o", "b.exr"});
  };
  const auto disc = [](int x, int y) {
    return std::clamp(20 - std::hypot(static_cast<float>(x - 32), static_cast<float>(y - 32)), 0.0f, 1.0f);
  };
  CHECK(warnings_for({"id", [&](int x, int y) { return 2 * disc(x, y); }}).says("looks filtered"));
  CHECK(warnings_for({"id", [&](int x, int y) { return 2 * std::round(disc(x, y)); }}).err.empty());
  CHECK(warnings_for({"id", [](int x, int) { return x < 9 ? 2.0f : 2049; }, SampleType::half}).says("from 2048 up"));
  const auto ringed = [&](float ring) {
    return [=](int x, int y) { return disc(x, y) == 1 ? 2 : disc(x, y) == 0 ? 4 : ring; };
  };
  CHECK(warnings_for({"id", ringed(3)}).says("3 lies only on the border"));
  CHECK(warnings_for({"id", ringed(7)}).err.empty());  // No mix of 2 and 4 makes 7.
}

TEST_CASE("an ID pass of signed 8- or 16-bit integers gives its numbers" * doctest::skip(lacks_oiiotool())) {
  const Workspace work;
  for (const auto& [type, top] : {std::pair{"int8", 127.0f}, {"int16", 32767.0f}}) {
    save(work / "a.exr", {{small_frame, {{"Y", [top = top](int x, int) { return (x < 4 ? 5 : 100) / top; }}}}});
    REQUIRE(work.shell(fmt::format("oiiotool a.exr -d {} -o id.tif", type)).status == 0);
    CHECK(covered(work, {"a.exr", "--id", "id.tif", "--select", "5"}) == 32);
    CHECK(work.ok({"matte", "a.exr", "--id", "id.tif", "--select", "100", "-o", "b.exr"}).err.empty());
  }
}

TEST_CASE("a picture without windows lies on the display window of its passes") {
  const Workspace work;
  save(work / "a.png", {{small_frame, {{"Y", constant(1), SampleType::uint8}}}});
  save(work / "id.exr", {{{100, 50, 116, 58}, {{"id", [](int x, int) { return x < 104 ? 1.0f : 2; }}}}});
  CHECK(covered(work, {"a.png", "--id", "id.exr", "--select", "1"}) == 32);
}

TEST_CASE("a transparent ID pixel is no object, unless all are transparent") {
  const Workspace work;
  const auto pixels_of = [&](const Formula& alpha, const std::string& selector) {
    const Formula color = stripes({0, 0, 1, 1});
    save(work / "a.png", {{small_frame, rgba({constant(0), color, color, alpha}, SampleType::uint8)}});
    return covered(work, {"a.png", "--id", "a.png", "--select", selector});
  };
  CHECK(pixels_of(stripes({0, 1, 1, 0}), "#000000") == 32);
  CHECK(pixels_of(stripes({0, 1, 1, 0}), "#00ffff") == 32);
  CHECK(pixels_of(stripes({0, 1, 1, 0}), "*") == 64);
  CHECK(pixels_of(constant(0), "#00ffff") == 64);
}

TEST_CASE("--id-tolerance makes one object of a dithered colour") {
  const Workspace work;
  const auto dithered = [](unsigned seed, const std::array<float, 4>& levels) -> Formula {
    return [=](int x, int y) { return (levels.at(x / 16) + std::floor(3 * noise(seed)(x, y)) - 1) / 255; };
  };
  save(work / "a.png",
       {{{0, 0, 64, 32},
         rgba({dithered(1, {0, 200, 200, 40}), dithered(2, {0, 40, 48, 40}), dithered(3, {0, 40, 40, 200})},
              SampleType::uint8)}});
  for (const std::string tolerance : {"1", "3"}) {
    const Words frame{"a.png", "--id", "a.png", "--id-tolerance", tolerance};
    CHECK(covered(work, frame + Words{"--select", "#c82828"}) == 512);
    CHECK(covered(work, frame + Words{"--select", "*"}) == 3 * 512);
    CHECK(inspect(work, frame)["objects"].size() == 4);
  }
  CHECK(work.ok({"matte", "a.png", "--id", "a.png", "--select", "*", "-o", "b.png"}).says("--id-tolerance"));
}

TEST_CASE("a palette picture is selected by index, and by colour") {
  const Workspace work;
  const std::string file = source_file("tests/cli/palette_ids.png");  // Stripes of the indices 0, 5, 9 and 9.
  CHECK(covered(work, {file, "--id", file, "--select", "5"}) == 32);
  CHECK(covered(work, {file, "--id", file, "--select", "9"}) == 64);
  CHECK(covered(work, {file, "--id", file, "--select", "#0580ff"}) == 64);
  CHECK(inspect(work, {file, "--id", file})["objects"][1] ==
        nlohmann::json::parse(R"({"index": 5, "color": "#800000", "pixels": 32})"));
}

}  // namespace cli_values
