#include "tests/cli/loaded_frame.h"
#include "tests/support/scene.h"

namespace cli_depth {

using namespace limn;
using namespace limn::test;
using kernels::background_depth;

namespace {

constexpr Box frame{0, 0, 64, 48};

bool is_sky(int, int y) { return y < 6; }
/// A floor from 14 to 9 under a sky, with a card at 6 before it.
float stage(int x, int y) {
  if (is_sky(x, y)) return background_depth;
  return x > 20 && x < 40 && y > 20 ? 6 : 1 / (1 / 14.0f + static_cast<float>(y) / 1200);
}

Formula encoded(const std::function<double(double)>& encode, float sky) {
  return [=](int x, int y) { return is_sky(x, y) ? sky : static_cast<float>(encode(stage(x, y))); };
}

/// One byte of the stage's depth, as a share of 20 in that many bits.
Formula byte_of(int bits, int place) {
  const double largest = (1 << bits) - 1;
  return encoded([=](double z) { return static_cast<double>(std::lround(z / 20 * largest) >> 8 * place & 255) / 255; },
                 1);
}

LoadedFrame loaded(const Workspace& work, const std::string& file, const std::vector<TestChannel>& channels,
                   Flags flags = {}) {
  save(work / file, {{frame, channels}});
  flags.emplace_back("depth", file);
  return LoadedFrame(work / file, flags);
}

/// Whether each pixel is the stage's, to within its own uncertainty, and that is no more than `most`.
bool is_stage(const LoadedFrame& loaded, float most) {
  const Depth& depth = *loaded.scene.depth;
  bool same = depth.yardstick == 0;
  for (int y = 0; y < frame.y1; ++y) {
    for (int x = 0; x < frame.x1; ++x) {
      const float uncertainty = depth.uncertainty_at(x, y);
      same = same && std::abs(*depth.z.at(x, y) - stage(x, y)) <= uncertainty + 1e-5f && uncertainty <= most;
    }
  }
  return same;
}

}  // namespace

TEST_CASE("every encoding gives the same depth, and knows its precision") {
  const Workspace work;
  const auto grey = [&](const std::string& file, SampleType type, const Formula& formula, const Flags& flags) {
    return loaded(work, file, {{"Y", formula, type}}, flags);
  };
  CHECK(is_stage(grey("a.exr", SampleType::float32, stage, {}), 0));
  CHECK(is_stage(grey("a.exr", SampleType::half, stage, {}), 0.008f));
  const Formula rising = encoded([](double z) { return (z - 6) / 9; }, 1),
                falling = encoded([](double z) { return (15 - z) / 9; }, 0);
  CHECK(is_stage(grey("a.png", SampleType::uint16, rising, {{"depth-range", "6,15"}}), 0.00014f));
  CHECK(is_stage(grey("a.tif", SampleType::float32, rising, {{"depth-range", "6,15"}}), 0));
  CHECK(is_stage(grey("a.png", SampleType::uint8, falling, {{"depth-range", "15,6"}}), 0.036f));

  const auto buffer = [](double z) { return (1 / 0.3 - 1 / z) / (1 / 0.3 - 1 / 1000.0); };
  const Flags forward{{"depth-type", "buffer"}, {"depth-range", "0.3,1000"}};
  CHECK(is_stage(grey("a.exr", SampleType::float32, encoded(buffer, 1), forward), 0.0001f));
  CHECK(is_stage(grey("a.png", SampleType::uint16, encoded(buffer, 1), forward), 0.01f));
  CHECK(is_stage(grey("a.exr", SampleType::float32, encoded([&](double z) { return 1 - buffer(z); }, 0),
                      {{"depth-type", "buffer"}, {"depth-range", "1000,0.3"}}),
                 0));
}

TEST_CASE("an integer spread over channels is put together") {
  const Workspace work;
  const auto unpacked = [&](const std::string& order, const std::vector<Formula>& bytes) {
    return loaded(work, "a.png", rgba(bytes, SampleType::uint8), {{"depth-packing", order}, {"depth-range", "0,20"}});
  };
  CHECK(is_stage(unpacked("rgb", {byte_of(24, 0), byte_of(24, 1), byte_of(24, 2)}), 2e-6f));
  CHECK(is_stage(unpacked("bgr", {byte_of(24, 2), byte_of(24, 1), byte_of(24, 0), constant(0)}), 2e-6f));
  CHECK(is_stage(unpacked("rg", {byte_of(16, 0), byte_of(16, 1), constant(0)}), 4e-4f));
  work.fails({"ink", "a.png", "--depth", "a.png:R", "--depth-packing", "rgb", "-o", "b.png"}, 3, {"R, G and B"});
}

TEST_CASE("depth in colour is refused, but not depth in grey, in red alone or in a named channel") {
  const Workspace work;
  const Formula level = encoded([](double z) { return z / 20; }, 1);
  const Words ink{"ink", "a.png", "-o", "b.png", "--depth"};
  for (const SampleType type : {SampleType::uint8, SampleType::uint16}) {
    save(work / "a.png", {{frame, rgba({level, constant(0), noise(1)}, type)}});
    work.fails(ink + Words{"a.png"}, 3, {"a.png", "--depth-packing", "FILE:R", "colour-mapped"});
    work.ok(ink + Words{"a.png:R"});
    for (const Formula& rest : {level, constant(0), constant(1)})
      CHECK(is_stage(loaded(work, "a.png", rgba({level, rest, rest}, type), {{"depth-range", "0,20"}}), 0.08f));
  }
  CHECK(is_stage(loaded(work, "a.exr", rgba({stage, noise(1), noise(2)})), 0));
}

TEST_CASE("lossy depth draws a warning, and depth that its file's compression spares does not" *
          doctest::skip(lacks_oiiotool())) {
  const Workspace work;
  save(work / "a.exr", {{frame, rgba({stage, stage, stage})}});
  const auto warns = [&](const std::string& file, const Words& how) {
    work.ok(Words{"blur", "a.exr", "--mix", "0", "-o", file} + how);
    return work.ok({"ink", "a.exr", "--depth", file, "-o", "b.png"}).says("lossy");
  };
  CHECK(warns("z.jpg", {}));
  CHECK(warns("z.exr", {"--compression", "dwaa"}));
  CHECK(warns("z.exr", {"--compression", "b44", "--type", "half"}));
  CHECK_FALSE(warns("z.exr", {"--compression", "b44", "--type", "float"}));
  CHECK_FALSE(warns("z.png", {}));
  save(work / "named.exr", {{frame, {{"Z", stage}}}});
  REQUIRE(work.shell("oiiotool named.exr --compression dwaa -o z.exr").status == 0);
  CHECK_FALSE(work.ok({"ink", "a.exr", "--depth", "z.exr", "-o", "b.png"}).says("lossy"));
}

TEST_CASE("a TIFF of signed 32-bit integers gives its numbers") {
  const Workspace work;
  REQUIRE(work.shell("${LIMN_PYTHON:-/usr/bin/python3} -c 'from PIL import Image; Image.new(\"I\", (8, 8), "
                     "4500).save(\"z.tif\")'")
              .status == 0);
  CHECK(*LoadedFrame(work / "z.tif", {{"depth", "z.tif"}}).depth().at(3, 3) == 4500);
  CHECK_FALSE(work.ok({"rim", "z.tif", "--id", "z.tif", "--select", "4500", "-o", "a.png"}).says("4500"));
}

TEST_CASE("flags that cannot describe a depth pass are refused") {
  const Workspace work;
  const Words ink{"ink", "a.png", "-o", "b.png"};
  work.fails(ink + Words{"--depth-type", "buffer"}, 2, {"--depth-range"});
  work.fails(ink + Words{"--depth-type", "buffer", "--depth-range", "0,10"}, 2, {"distance of 0"});
  work.fails(ink + Words{"--depth-range", "3,3"}, 2, {"the same"});
  work.fails(ink + Words{"--hfov", "30", "--ortho-width", "3"}, 2, {"either"});
}

TEST_CASE("values that have been through a coarser type keep its precision") {
  const Workspace work;
  const auto ramp = [](int x, int y) { return 0.2f + static_cast<float>(x + 3 * y) / 301; };
  for (const auto& [file, type, precision] : {std::tuple{"a.png", SampleType::uint8, "8 bits"},
                                              {"a.png", SampleType::uint16, "16 bits"},
                                              {"a.exr", SampleType::half, "half"},
                                              {"a.exr", SampleType::float32, "float"}}) {
    save(work / file, {{frame, {{"Y", ramp, type}}}});
    const Image first = load(work / file);
    save(work / "b.exr", {{frame, {{"Z", [&](int x, int y) { return first("Y", x, y); }}}}});
    CHECK(inspect(work, {"b.exr"})["passes"]["depth"]["precision"] == precision);
  }
}

TEST_CASE("integer depth with no range is judged against its span, and a surface may reach 0") {
  const Workspace work;
  const auto bowl = [](int x, int y) {
    return is_sky(x, y) ? 0 : static_cast<float>((x - 32) * (x - 32) + (y - 28) * (y - 28)) / 4000;
  };
  for (const SampleType type : {SampleType::uint8, SampleType::uint16}) {
    const LoadedFrame stretched = loaded(work, "a.png", {{"Y", bowl, type}});
    CHECK(stretched.scene.depth->yardstick == doctest::Approx(bowl(0, 6)).epsilon(0.01));
    CHECK(*stretched.depth().at(32, 28) < 0.01);
    CHECK(*stretched.depth().at(32, 2) == background_depth);
  }
  const Formula soft_disc = [](int x, int y) { return 0.5f * disc(30.3, 20.1, 12)(x, y); };
  CHECK(*loaded(work, "a.png", {{"Y", soft_disc, SampleType::uint8}}).depth().at(0, 0) == background_depth);
  CHECK(work.ok({"ink", "a.png", "--depth", "a.png", "--taper", "1", "-o", "b.png"}).says("--depth-range"));
}

TEST_CASE("noise raises the uncertainty where it is, and only there") {
  const Workspace work;
  for (const unsigned seed : {1U, 2U, 3U}) {
    const Formula random = noise(seed);
    const auto jittered = [&](int x, int y) { return x < 30 ? 10 + 0.1f * random(x, y) : 10; };
    const auto jitter = loaded(work, "a.exr", {{"Y", jittered}}).scene.depth;
    for (int y = 0; y < frame.y1; ++y) {
      CHECK(jitter->uncertainty_at(y / 2, y) >= 0.1f);
      CHECK(jitter->uncertainty_at(y / 2, y) <= 0.4f);
      CHECK(jitter->uncertainty_at(50, y) == 0);
    }
    const auto blurred_edge = [&](int x, int y) { return static_cast<float>(x) < 10 + 16 * random(x, y) ? 5.0f : 10; };
    const auto speckle = loaded(work, "a.exr", {{"Y", blurred_edge}}).scene.depth;
    CHECK(speckle->uncertainty_at(18, 24) >= 5);
    CHECK(speckle->uncertainty_at(50, 24) == 0);
  }
}

TEST_CASE("edges, wires and small balls are not noise") {
  const Workspace work;
  const auto wires = [](int x, int y) { return (x + y) % 7 == 0 || (x - y + 70) % 9 == 0 ? 5 : stage(x, y); };
  CHECK(loaded(work, "a.exr", {{"Y", wires}}).scene.depth->uncertainty.empty());
  Diorama balls{.solids = {}};
  for (int i = 0; i < 25; ++i) balls.solids.push_back({Solid::Shape::ball, {i % 5 - 2.0, i / 5.0 - 2, 0.3}, {0.3}});
  save(work / "a.exr", {balls.render()});
  CHECK(LoadedFrame(work / "a.exr").scene.depth->uncertainty.empty());
  CHECK(LoadedFrame(source_file("examples/renders/stage.0001.exr")).scene.depth->uncertainty.empty());
}

TEST_CASE("Unreal's sky is background") {
  const Workspace work;
  TestPart part{frame, {{"Z", encoded(std::identity(), 1e8f)}}};
  save(work / "a.exr", {part});
  CHECK(*LoadedFrame(work / "a.exr").depth().at(0, 0) == 1e8f);
  part.attributes.push_back(text_attribute("unreal/jobName", "shot"));
  save(work / "a.exr", {part});
  CHECK(is_stage(LoadedFrame(work / "a.exr"), 0));
}

TEST_CASE("inspect reports the noise, and suggests flags") {
  const Workspace work;
  const auto report = [&](const std::string& file, const Formula& formula, SampleType type = SampleType::float32) {
    save(work / file, {{frame, {{"Y", formula, type}}}});
    return work.ok({"inspect", file, "--depth", file}).out;
  };
  const auto says = [](const std::string& text, const char* phrase) { return text.find(phrase) != std::string::npos; };
  CHECK_FALSE(says(report("a.exr", stage), "Try"));
  CHECK(says(report("a.exr", stage), "Noise: none"));
  CHECK(says(report("a.exr", [](int x, int y) { return 10 + 0.1f * noise(1)(x, y); }), "over 100% of the frame"));
  CHECK(says(report("a.exr", encoded(std::identity(), 100)), "Try --far 100:"));
  CHECK(says(report("a.exr", encoded([](double z) { return 1 - 0.3 / z; }, 1)), "Try --depth-type buffer"));
  CHECK(says(report("a.png", encoded([](double z) { return z / 20; }, 0), SampleType::uint8), "Try --depth-range"));
}

}  // namespace cli_depth
