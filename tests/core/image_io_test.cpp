#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <random>

#include "core/base/error.h"
#include "core/io/exr_context.h"
#include "core/io/metadata.h"
#include "core/io/output_file.h"
#include "tests/support/images.h"
#include "tests/support/program.h"

namespace core_image_io {

using namespace limn;
using namespace limn::test;

namespace {

std::vector<TestChannel> mixed_channels(unsigned seed) {
  const Formula id = [](int x, int y) { return std::bit_cast<float>(4000000000U + x * 7 + y); };
  const Formula smooth = [](int x, int y) { return static_cast<float>(x - y) / 8; };
  return {{"R", smooth, SampleType::half},
          {"G", noise(seed)},
          {"id", id, SampleType::uint32},
          {"a layer with a very long name indeed.Z", noise(seed + 1), SampleType::half}};
}

const std::vector<io::Attribute> metadata{
    float_attribute("chromaticities", "chromaticities",
                    {0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32168f, 0.33767f}),
    text_attribute("comments", "Würfel \"2\""),
    float_attribute("pixelAspectRatio", "float", {2}),
    {"timeCode", "timecode", std::string("\x04\x03\x02\x01\0\0\0\0", 8)}};

void check_same(const Image& a, const Image& b) {
  CHECK(a.layout.data == b.layout.data);
  CHECK(a.layout.display == b.layout.display);
  CHECK(a.layout.name == b.layout.name);
  REQUIRE(a.channels.size() == b.channels.size());
  for (const auto& entry : a.channels) CHECK_MESSAGE(same_bits(entry.second, b.channels.at(entry.first)), entry.first);
  for (const io::Attribute& attribute : metadata) {
    for (const Image* image : {&a, &b}) {
      REQUIRE_MESSAGE(image->layout.find(attribute.name) != nullptr, attribute.name);
      CHECK(*image->layout.find(attribute.name) == attribute);
    }
  }
}

}  // namespace

TEST_CASE("both routes read and write the same pixels and metadata") {
  const Workspace work;
  std::mt19937 random(1);
  for (const char* compression : {"zip", "zips", "none", "zip:9", "piz", "rle", "pxr24", "b44a", "dwaa", "dwab:90"}) {
    for (const auto& size : {std::pair{1, 1}, {17, 33}, {131, 16}, {64, 5}}) {
      const int width = size.first, height = size.second;
      INFO(std::string(compression), " ", width, "x", height);
      const int x = static_cast<int>(random() % 40) - 20, y = static_cast<int>(random() % 40) - 20;
      const Box data{x, y, x + width, y + height}, display{-3, 2, 50, 40};
      save(work / "fast.exr",
           {{data, mixed_channels(random()), "one", metadata, display},
            {data.grown(2), mixed_channels(3), "two", metadata, display}},
           compression);
      for (const int part : {0, 1})
        check_same(load(work / "fast.exr", part), load(work / "fast.exr", part, io::Route::general));

      Image first = load(work / "fast.exr");
      CHECK(same_bits(first.channels.at("id"), draw(data, mixed_channels(0)[2].formula)));
      first.layout.name.clear();
      std::vector<kernels::View> views;
      for (const io::Channel& channel : first.layout.channels) views.push_back(first.channels.at(channel.name).view());
      const std::vector parts{io::part_from_views(first.layout, views)};
      io::write_file(work / "general.exr", io::encode_image({"exr", compression}, parts, io::Route::general));
      io::write_file(work / "again.exr", io::encode_image({"exr", compression}, parts));
      check_same(load(work / "again.exr"), load(work / "general.exr"));
      if (!io::is_lossy_exr(compression)) check_same(first, load(work / "general.exr"));
    }
  }
}

TEST_CASE("tiles, and any subset of channels, read as the whole does" * doctest::skip(lacks_oiiotool())) {
  const Workspace work;
  save(work / "a.exr", {{{-5, 3, 70, 40}, mixed_channels(1), "", metadata}});
  REQUIRE(
      work.shell(
              "oiiotool a.exr --compression piz -o piz.exr --tile 32 16 -o piz-tiles.exr --compression zip "
              "-o tiles.exr --compression none --tile 128 64 -o one-tile.exr --compression zips --tile 7 9 -o odd.exr")
          .status == 0);
  for (const std::string name : {"a.exr", "piz.exr", "piz-tiles.exr", "tiles.exr", "one-tile.exr", "odd.exr"}) {
    INFO(name);
    const Image whole = load(work / name);
    check_same(whole, load(work / name, 0, io::Route::general));
    on_every_simd_target([&] {
      for (const std::vector<int>& subset : std::vector<std::vector<int>>{{0}, {3}, {2, 0}, {1, 1, 3}}) {
        const std::vector<Plane> planes = io::read_planes(*io::open_image(work / name), 0, subset);
        for (std::size_t i = 0; i < subset.size(); ++i)
          CHECK(same_bits(planes[i], whole.channels.at(whole.layout.channels[subset[i]].name)));
      }
    });
    work.write(name, work.read(name).substr(0, work.read(name).size() - 9));
    CHECK_THROWS_WITH_AS(load(work / name), doctest::Contains("cut short"), Error);
  }
}

TEST_CASE("rows that are compressed on several threads join up") {
  const Workspace work;
  const Plane plane = draw({0, -7, 9, 1100}, noise(1));
  const std::array parts{
      io::part_from_views({"", plane.box(), plane.box(), {{"R", SampleType::half}}}, {plane.view()})};
  for (const char* compression : {"piz", "dwaa", "dwab", "rle"}) {
    io::write_file(work / "own.exr", io::encode_image({"exr", compression}, parts));
    io::write_file(work / "general.exr", io::encode_image({"exr", compression}, parts, io::Route::general));
    CHECK(largest_difference(load(work / "own.exr"), load(work / "general.exr", 0, io::Route::general)) == 0);
  }
}

TEST_CASE("scanlines with a leftover tile size open") {
  const Workspace work;
  const io::Attribute tiles{"tilez", "tiledesc", std::string("\x10\0\0\0\x10\0\0\0\0", 9)};
  const TestPart first{{0, 0, 50, 70}, {{"Y", noise(1)}}, "first", {tiles}},
      second{first.data, {{"Y", noise(2)}}, "second"};
  for (const std::vector<TestPart>& parts : {std::vector{first}, std::vector{first, second}}) {
    for (const char* compression : {"none", "zip", "piz"}) {
      save(work / "a.exr", parts, compression);
      std::string bytes = work.read("a.exr");
      work.write("a.exr", bytes.replace(bytes.find("tilez"), 5, "tiles"));
      for (int part = 0; part < std::ssize(parts); ++part)
        CHECK(same_bits(load(work / "a.exr", part).channels.at("Y"), draw(first.data, noise(part + 1))));
    }
  }
}

TEST_CASE("HTJ2K is named where the library lacks it" * doctest::skip(io::can_decode_exr("htj2k32"))) {
  const Workspace work;
  save(work / "a.exr", {{{0, 0, 9, 9}, {{"Y", noise(1)}}}});
  std::string bytes = work.read("a.exr");
  for (const char code : {10, 11}) {
    bytes[bytes.rfind("compression") + sizeof "compression" + sizeof(int)] = code;
    work.write("a.exr", bytes);
    CHECK_THROWS_WITH_AS(load(work / "a.exr"), doctest::Contains("HTJ2K"), Error);
  }
}

TEST_CASE("attributes of every type survive, even unknown ones") {
  const Workspace work;
  const std::vector<io::Attribute> attributes{{"custom", "studio_type", std::string("a\0b", 3)},
                                              {"bytes", "bytes", std::string("\0\0\0\0abc", 7)},
                                              {"deepImageState", "deepImageState", "\2"},
                                              {"double", "double", std::string(8, '\x11')},
                                              text_attribute("empty", ""),
                                              {"emptyCustom", "studio_type", ""},
                                              {"emptyFloats", "floatvector", ""},
                                              {"longType", "aStudioTypeWhoseNameIsOver31Characters", "abcd"},
                                              text_attribute("nul", std::string("a\0b", 3)),
                                              io::number_attribute("version", 2),
                                              float_attribute("floats", "floatvector", {1, 2, 3}),
                                              {"multiView", "stringvector", "", {"right", "left"}},
                                              {"preview", "preview", std::string("\1\0\0\0\1\0\0\0rgba", 12)},
                                              float_attribute("screenWindowCenter", "v2f", {0.5f, 0.25f}),
                                              float_attribute("vector", "v3f", {1, 2, 3})};
  for (const char* compression : {"zip", "dwaa"}) {
    save(work / "a.exr", {{{0, 0, 9, 9}, {{"Y", constant(1), SampleType::half}}, "", attributes}}, compression);
    const Image image = load(work / "a.exr");
    for (const io::Attribute& attribute : attributes) {
      REQUIRE_MESSAGE(image.layout.find(attribute.name) != nullptr, attribute.name);
      CHECK_MESSAGE(*image.layout.find(attribute.name) == attribute, attribute.name);
    }
    CHECK(image("Y", 4, 4) == doctest::Approx(1).epsilon(0.01));
  }
}

TEST_CASE("a whole file is read even if its last chunk is stored raw and ends in zeros") {
  const Workspace work;
  for (const char* compression : {"piz", "b44"}) {
    save(work / "a.exr", {{{0, 0, 80, 3}, {{"R", noise(1)}, {"Z", constant(0)}}}}, compression);
    REQUIRE(work.read("a.exr").ends_with(std::string(320, '\0')));
    CHECK(load(work / "a.exr")("R", 5, 2) == noise(1)(5, 2));
  }
}

TEST_CASE("two channels are grey and alpha in every format") {
  const Workspace work;
  for (const char* name : {"a.png", "a.tif", "a.tga"}) {
    save(work / name,
         {{{0, 0, 4, 4}, {{"Y", constant(0.2f), SampleType::uint8}, {"A", constant(0.6f), SampleType::uint8}}}});
    const Image image = load(work / name);
    CHECK(image("Y", 1, 1) == doctest::Approx(0.2));
    CHECK(image("A", 1, 1) == doctest::Approx(0.6));
  }
}

TEST_CASE("a file that is cut short, or ends in zeros, fails by name") {
  const Workspace work;
  const std::vector<std::pair<std::string, std::string>> kinds{
      {"exr", "zip"}, {"exr", "none"}, {"exr", "piz"},  {"png", ""},    {"jpg", ""},
      {"tif", "zip"}, {"tif", "lzw"},  {"tif", "none"}, {"tga", "rle"}, {"tga", "none"}};
  // Few enough levels to compress: a chunk that is stored raw is as valid with zeros as an uncompressed file is.
  const auto coarse = [](unsigned seed) -> Formula {
    return [fine = noise(seed)](int x, int y) { return std::ceil(fine(x, y) * 64) / 64; };
  };
  for (const auto& kind : kinds) {
    const std::string name = "a." + kind.first;
    save(work / name,
         {{{0, 0, 96, 96},
           rgba({coarse(1), coarse(2), coarse(3)}, kind.first == "exr" ? SampleType::half : SampleType::uint8)}},
         kind.second);
    CHECK_NOTHROW(load(work / name));
    const std::string whole = work.read(name);
    for (const std::size_t kept : {whole.size() / 3, whole.size() * 9 / 10}) {
      for (const std::size_t zeros : {std::size_t{0}, whole.size() - kept}) {
        if (zeros > 0 && kind.second == "none" && kind.first != "exr") continue;  // A valid image that ends in black.
        INFO(name, " ", kind.second, ", ", kept, " bytes and ", zeros, " zeros");
        work.write(name, whole.substr(0, kept) + std::string(zeros, '\0'));
        CHECK_THROWS_WITH_AS(load(work / name), doctest::Contains(name.c_str()), Error);
      }
    }
  }
}

}  // namespace core_image_io
