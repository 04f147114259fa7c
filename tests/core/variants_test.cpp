// The variants that each format's specification allows, held to the values that a viewer shows.
#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <random>

#include "core/base/error.h"
#include "core/io/color_tags.h"
#include "core/io/exif.h"
#include "core/io/metadata.h"
#include "tests/support/images.h"
#include "tests/support/program.h"
#include "tests/support/raw_files.h"

namespace core_variants {

using namespace limn;
using namespace limn::test;

namespace {

using Numbers = std::vector<std::uint64_t>;
using Tags = std::map<int, Numbers>;
enum Tag {
  subfile = 254,
  wide = 256,
  high = 257,
  depth = 258,
  codec = 259,
  photometric = 262,
  turn = 274,
  samples = 277,
  color_map = 320,
  extra = 338,
  number_format = 339,
  subsampling = 530,
  xmp = 700,
  icc = 34675
};
enum class General { agrees, refuses, unchecked };

/// One row of two pixels.
struct Variant {
  std::string name, file;
  std::string channels;
  std::vector<float> values;  ///< By pixel, then by channel.
  General general = General::agrees;
};

TiffPage page(std::uint64_t kind, std::uint64_t bits, const Numbers& stored, Tags tags = {}) {
  const std::uint64_t count = stored.size() / 2;
  tags.insert({{wide, {2}}, {high, {1}}, {photometric, {kind}}, {samples, {count}}, {depth, Numbers(count, bits)}});
  return {packed_bits(stored, static_cast<int>(bits)), tags};
}

std::string tiff(std::uint64_t kind, std::uint64_t bits, const Numbers& stored, const Tags& tags = {}) {
  return tiff_file({page(kind, bits, stored, tags)});
}

void check_variants(const std::string& name, const std::vector<Variant>& variants) {
  const Workspace work;
  for (const Variant& variant : variants) {
    work.write(name, variant.file);
    for (const io::Route route : {io::Route::fastest, io::Route::general}) {
      INFO(variant.name, route == io::Route::general ? ", by OpenImageIO" : "");
      if (route == io::Route::general && variant.general == General::refuses)
        CHECK_THROWS_WITH_AS(load(work / name, 0, route), doctest::Contains("not supported"), Error);
      if (route == io::Route::general && variant.general != General::agrees) continue;
      const Image image = load(work / name, 0, route);
      const std::size_t count = variant.channels.size();
      REQUIRE(image.channels.size() == count);
      for (std::size_t i = 0; i < variant.values.size(); ++i) {
        const float value = image(variant.channels.substr(i % count, 1), static_cast<int>(i / count), 0);
        CHECK(value == doctest::Approx(variant.values[i]).epsilon(0.002));
      }
    }
  }
}

std::string sample_bytes(const Workspace& work, const std::string& name) {
  return work.read(source_file("tests/data/formats/" + name));
}

}  // namespace

TEST_CASE("TIFF") {
  using enum General;
  const Tags floats{{number_format, {3}}}, alpha{{extra, {2}}};
  const auto single = [](float value) -> std::uint64_t { return std::bit_cast<std::uint32_t>(value); };
  const auto twice = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  const auto palette = [](std::uint64_t scale, std::size_t entries, Tags more = {}) {
    Numbers& map = more[color_map] = Numbers(3 * entries);
    map[0] = map[entries + 1] = 255 * scale;
    map[2 * entries + 1] = 51 * scale;
    return more;
  };
  TiffPage profiled = page(5, 8, {0, 0, 0, 0, 255, 0, 0, 0});
  profiled.blocks[icc] = table_profile(true);
  TiffPage unmarked = page(1, 8, {51, 255});
  unmarked.tags.erase(photometric);
  check_variants(
      "a.tif", {{"1 bit", tiff(1, 1, {0, 1}), "Y", {0, 1}},
                {"4 bits", tiff(1, 4, {3, 15}), "Y", {0.2f, 1}},
                {"12 bits", tiff(2, 12, {819, 0, 4095, 0, 1638, 0}), "RGB", {0.2f, 0, 1, 0, 0.4f, 0}},
                {"16 bits, big-endian", tiff(1, 16, {13107, 256}), "Y", {0.2f, 0.0039f}},
                {"no photometric tag", tiff_file({unmarked}), "Y", {0.2f, 1}},
                {"signed",
                 tiff(2, 16, {32767, 0, 6553, 0, 32767, 0}, {{number_format, {2, 2, 2}}}),
                 "RGB",
                 {1, 0, 0.2f, 0, 1, 0}},
                {"16-bit floats", tiff(1, 16, {0x3800, 0xc200}, floats), "Y", {0.5f, -3}},
                {"24-bit floats", tiff(1, 24, {0x3e0000, 0xc08000}, floats), "Y", {0.5f, -3}, refuses},
                {"64-bit floats", tiff(1, 64, {twice(0.5), twice(-3)}, floats), "Y", {0.5f, -3}, refuses},
                {"white is zero, 1 bit", tiff(0, 1, {0, 1}), "Y", {1, 0}},
                {"white is zero, 8 bits", tiff(0, 8, {51, 255}), "Y", {0.8f, 0}},
                {"white is zero, 16 bits", tiff(0, 16, {13107, 65535}), "Y", {0.8f, 0}, refuses},
                {"white is zero, floats", tiff(0, 32, {single(0.25f), single(1)}, floats), "Y", {0.75f, 0}, refuses},
                {"white is zero, alpha", tiff(0, 8, {51, 102, 0, 255}, alpha), "YA", {0.8f, 0.4f, 1, 1}, refuses},
                {"palette", tiff(3, 8, {0, 1}, palette(257, 256)), "RGB", {1, 0, 0, 0, 1, 0.2f}},
                {"palette of 8-bit entries", tiff(3, 2, {0, 1}, palette(1, 4)), "RGB", {1, 0, 0, 0, 1, 0.2f}, refuses},
                {"palette, alpha",
                 tiff(3, 8, {0, 102, 1, 255}, palette(256, 256, alpha)),
                 "RGBA",
                 {1, 0, 0, 0.4f, 0, 1, 0.2f, 1},
                 refuses},
                {"CMYK", tiff(5, 8, {255, 51, 0, 0, 0, 0, 255, 102}), "RGB", {0, 0.8f, 1, 0.6f, 0.6f, 0}},
                {"CMYK, 16 bits", tiff(5, 16, {65535, 13107, 0, 0, 0, 0, 0, 65535}), "RGB", {0, 0.8f, 1, 0, 0, 0}},
                {"CMYK, alpha",
                 tiff(5, 8, {255, 51, 0, 0, 102, 0, 0, 0, 0, 255}, alpha),
                 "RGBA",
                 {0, 0.8f, 1, 0.4f, 1, 1, 1, 1},
                 refuses},
                {"CMYK, premultiplied",
                 tiff(5, 8, {102, 0, 0, 0, 102, 0, 0, 0, 0, 0}, {{extra, {1}}}),
                 "RGBA",
                 {0, 0.4f, 0.4f, 0.4f, 0, 0, 0, 0},
                 refuses},
                {"CMYK, a profile", tiff_file({profiled}), "RGB", {1, 1, 1, 1, 0, 0}, unchecked},
                {"YCbCr",
                 tiff(6, 8, {51, 128, 128, 255, 128, 128}, {{subsampling, {1, 1}}}),
                 "RGB",
                 {0.2f, 0.2f, 0.2f, 1, 1, 1}},
                {"padded", tiff(1, 8, {51, 255}) + std::string(300, '\0'), "Y", {0.2f, 1}}});
}

TEST_CASE("PNG") {
  const auto png = [](int bits, int type, const Numbers& stored, const PngChunks& chunks = {}) {
    return png_file(2, bits, type, packed_bits(stored, bits), chunks);
  };
  const std::string colors = packed_bits({255, 0, 0, 0, 255, 51}, 8);
  check_variants("a.png",
                 {{"2 bits", png(2, 0, {1, 3}), "Y", {1 / 3.0f, 1}},
                  {"16 bits", png(16, 0, {13107, 256}), "Y", {0.2f, 0.0039f}},
                  {"grey, alpha", png(16, 4, {13107, 26214, 0, 0}), "YA", {0.2f, 0.4f, 0, 0}},
                  {"a clear grey", png(4, 0, {3, 15}, {{"tRNS", packed_bits({3}, 16)}}), "YA", {0.2f, 0, 1, 1}},
                  {"a clear colour",
                   png(8, 2, {51, 0, 0, 51, 0, 255}, {{"tRNS", packed_bits({51, 0, 0}, 16)}}),
                   "RGBA",
                   {0.2f, 0, 0, 0, 0.2f, 0, 1, 1}},
                  {"palette", png(1, 3, {0, 1}, {{"PLTE", colors}}), "RGB", {1, 0, 0, 0, 1, 0.2f}},
                  {"palette, some alpha",
                   png(8, 3, {0, 1}, {{"PLTE", colors}, {"tRNS", "f"}}),
                   "RGBA",
                   {1, 0, 0, 0.4f, 0, 1, 0.2f, 1}},
                  {"fewer significant bits", png(8, 0, {51, 255}, {{"sBIT", "\4"}}), "Y", {0.2f, 1}},
                  {"a background", png(8, 4, {51, 0, 0, 0}, {{"bKGD", packed_bits({255}, 16)}}), "YA", {0.2f, 0, 0, 0}},
                  {"a gamma, which is not applied here",
                   png(8, 0, {51, 255}, {{"gAMA", packed_bits({100000}, 32)}}),
                   "Y",
                   {0.2f, 1}},
                  {"a private chunk", png(8, 0, {51, 255}, {{"prVt", "abc"}}), "Y", {0.2f, 1}},
                  {"a trailer", png(8, 0, {51, 255}) + "IDAT" + std::string(300, '\0'), "Y", {0.2f, 1}}});
}

TEST_CASE("JPEG and EXR, with and without a trailer") {
  const Workspace work;
  const std::string trailer = "\xff\xda more" + std::string(300, '\0');
  const auto flat = [&](const std::string& name, const std::vector<TestChannel>& channels, const std::string& how) {
    save(work / name, {{{0, 0, 200, 40}, channels}}, how);
    return work.read(name);
  };
  const std::string grey = flat("a.jpg", {{"Y", constant(0.2f), SampleType::uint8}}, "");
  check_variants("a.jpg", {{"grey", grey, "Y", {0.2f}},
                           {"a trailer", grey + trailer, "Y", {0.2f}},
                           {"bytes before the end",
                            grey.substr(0, grey.size() - 2) + "abcdefghijkl\xff\xd9",
                            "Y",
                            {0.2f},
                            General::unchecked},
                           {"CMYK", sample_bytes(work, "flat-inks.jpg"), "RGB", {0, 0.8f, 1}}});
  for (const char* how : {"none", "rle", "zip", "piz", "pxr24", "b44a", "dwaa"})
    check_variants("a.exr", {{how, flat("a.exr", {{"Z", constant(2), SampleType::half}}, how) + trailer, "Z", {2}}});
}

TEST_CASE("a TIFF is turned once, by its own tag, whatever its XMP says") {
  const Workspace work;
  const std::string stale = R"(<x:xmpmeta><rdf:Description tiff:Orientation="3"></rdf:Description></x:xmpmeta>)";
  // By Exif's table: the stored pixels that are seen at the top left and the top right, of 2 by 2.
  const std::vector<std::pair<int, int>> corners{{1, 2}, {2, 1}, {4, 3}, {3, 4}, {1, 3}, {3, 1}, {4, 2}, {2, 4}};
  for (std::uint64_t way = 1; way <= 8; ++way) {
    const Tags tags{{high, {2}}, {turn, {way}}, {subsampling, {1, 1}}, {samples, {3}}, {depth, {8, 8, 8}}};
    for (TiffPage turned : {page(2, 8, {1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4}, tags),
                            page(6, 8, {1, 128, 128, 2, 128, 128, 3, 128, 128, 4, 128, 128}, tags)}) {
      turned.blocks[xmp] = stale;
      work.write("a.tif", tiff_file({turned}));
      for (const io::Route route : {io::Route::fastest, io::Route::general}) {
        INFO(way, ", photometric ", turned.tags[photometric][0]);
        const Image image = load(work / "a.tif", 0, route);
        CHECK(std::lround(255 * image("G", 0, 0)) == corners[way - 1].first);
        CHECK(std::lround(255 * image("G", 1, 0)) == corners[way - 1].second);
      }
    }
  }
}

TEST_CASE("each page or frame is a part, or the file is refused") {
  const Workspace work;
  work.write("a.tif", tiff_file({page(1, 8, {51, 0}), page(1, 8, {9, 9}, {{subfile, {1}}}), page(1, 16, {26214, 0}),
                                 page(6, 8, {153, 128, 128, 0, 128, 128}, {{subsampling, {1, 1}}})}));
  const std::vector<std::pair<std::filesystem::path, std::vector<float>>> files{
      {work / "a.tif", {0.2f, 0.4f, 0.6f}},
      {source_file("tests/data/formats/frames.gif"), {0.2f, 0.4f}},
      {source_file("tests/data/formats/frames.webp"), {0.2f, 0.4f}}};
  for (const auto& file : files) {
    for (const io::Route route : {io::Route::fastest, io::Route::general}) {
      INFO(file.first.string());
      const auto reader = io::open_every_picture(file.first, route);
      REQUIRE(reader->header().parts.size() == file.second.size());
      for (int part = 0; part < std::ssize(file.second); ++part)
        CHECK(*io::read_planes(*reader, part, std::array{0})[0].at(0, 0) == doctest::Approx(file.second[part]));
    }
    CHECK(io::open_image(file.first)->header().parts.size() == 1);
  }
  for (const std::string name : {"frames.png", "frames.jpg"}) {
    const std::string path = source_file("tests/data/formats/" + name);
    CHECK_THROWS_WITH_AS(io::open_every_picture(path), doctest::Contains("several pictures"), Error);
    CHECK(load(path)("R", 0, 0) == doctest::Approx(0.2));
  }
}

TEST_CASE("zeros after the pixels are padding, and zeros in place of them are refused" *
          doctest::skip(lacks_oiiotool())) {
  const Workspace work;
  const Formula coarse = [fine = noise(1)](int x, int y) { return std::ceil(fine(x, y) * 64) / 64; };
  const auto check = [&](const std::string& name, const std::string& whole) {
    work.write(name, whole);
    const Image expected = load(work / name);
    work.write(name, whole + std::string(500, '\0'));
    CHECK(largest_difference(load(work / name), expected) == 0);
    work.write(name, whole.substr(0, whole.size() - 300) + std::string(300, '\0'));
    CHECK_THROWS_WITH_AS(load(work / name), doctest::Contains("cut short"), Error);
  };
  save(work / "a.exr", {{{0, 0, 128, 128}, {{"Y", coarse, SampleType::half}}}}, "piz");
  REQUIRE(work.shell("oiiotool a.exr --compression piz --tile 64 64 -o tiled.exr").status == 0);
  for (const char* name : {"a.exr", "tiled.exr"}) check(name, work.read(name));
  for (const auto& how : {std::pair<std::string, std::uint64_t>{"lzw", 5}, {"zip", 8}, {"packbits", 32773}}) {
    INFO(how.first);
    // limn's writer puts the directory last, where zeros would hit it first. This moves the one strip behind it.
    save(work / "a.tif", {{{0, 0, 128, 32}, {{"Y", coarse, SampleType::uint8}}}}, how.first);
    const std::string bytes = work.read("a.tif");
    std::uint32_t directory = 0;
    bytes.copy(reinterpret_cast<char*>(&directory), 4, 4);
    TiffPage moved = page(1, 8, {0, 0}, {{wide, {128}}, {high, {32}}, {codec, {how.second}}});
    moved.pixels = bytes.substr(8, directory - 8);
    check("a.tif", tiff_file({moved}));
  }
}

TEST_CASE("a sun stays finite and bright under DWA, at any level") {
  const Workspace work;
  const Formula sun = [](int x, int y) { return std::hypot(x - 30, y - 30) < 10 ? 1e5f : 0.2f; };
  for (const std::string how : {"dwaa", "dwab", "dwaa:2000"}) {
    for (const SampleType type : {SampleType::half, SampleType::float32}) {
      INFO(how);
      TestPart part{{0, 0, 64, 64}, rgba({sun, sun, sun}, type)};
      part.channels.push_back({"Z", constant(1e10f)});
      save(work / "a.exr", {part}, how);
      const Image image = load(work / "a.exr");
      CHECK(std::isfinite(image.sum("R") + image.sum("G") + image.sum("B")));
      CHECK(image("G", 30, 30) > (how.size() == 4 ? 40000 : 5000));
      CHECK(image("Z", 30, 30) == 1e10f);
    }
  }
}

TEST_CASE("damaged tags, profiles and rare TIFFs fail by name, or read") {
  const Workspace work;
  std::mt19937 random(1);
  const auto damaged = [&](std::string bytes, std::size_t within) {
    for (int i = 0; i < 2; ++i)
      bytes[random() % std::min(within, bytes.size())] ^= static_cast<char>(1 << random() % 8);
    return bytes;
  };
  const std::string listed = sample_bytes(work, "frames.jpg"), list = listed.substr(listed.find("MPF"), 100);
  const std::string profiles[] = {rgb_profile(p3_xy, srgb_curve), grey_profile(1.8), table_profile(false)};
  const TiffPage rare[] = {page(5, 8, Numbers(10, 9), {{extra, {1}}}), page(0, 12, {1, 2}),
                           page(3, 2, {0, 1, 2, 3}, {{extra, {2}}, {color_map, Numbers(12, 7)}})};
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    CHECK(io::count_listed_pictures(damaged(list, list.size()).substr(0, random() % 120)) <= 7);
    work.write("a.tif", damaged(tiff_file({rare[trial % 3], rare[0]}), 150));
    io::Header tagged{"png", {{}}};
    tagged.parts[0].attributes = {{"gAMA", io::png_chunk_type, damaged(std::string(4, '\0'), 4)}};
    if (trial % 4 > 0) tagged.parts[0].attributes.push_back({"ICCProfile", "icc", damaged(profiles[trial % 3], 600)});
    try {
      converted(io::read_color_tag(tagged, 0, SampleType::uint8, true, "a.tif").space, {}, {-1, 0.5f, 2});
      if (io::open_every_picture(work / "a.tif")->header().parts[0].data.area() < 100000) load(work / "a.tif");
    } catch (const Error& error) {
      CHECK(std::string(error.what()).find("a.tif") != std::string::npos);
      ++refused;
    }
  }
  CHECK(refused > 50);
}

TEST_CASE("OpenImageIO's names for a linear file, old and new, are known") {
  for (const char* name : {"Linear", "linear", "lin_srgb", "lin_rec709", "scene_linear"})
    CHECK(io::names_linear_space(name));
  for (const char* name : {"sRGB", "Gamma2.2", ""}) CHECK_FALSE(io::names_linear_space(name));
}

}  // namespace core_variants
