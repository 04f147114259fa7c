// PNG, JPEG, TIFF and the formats that limn only reads. OpenImageIO is the yardstick for their own libraries' routes.
#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>

#include "core/base/error.h"
#include "core/io/metadata.h"
#include "core/io/output_file.h"
#include "tests/support/images.h"
#include "tests/support/program.h"

namespace core_formats {

using namespace limn;
using namespace limn::test;

namespace {

constexpr Box sample_box{0, 0, 40, 24};

std::string sample(const std::string& name) { return source_file("tests/data/formats/" + name); }

/// The picture in tests/data/formats.
float sample_index(int x, int y) { return static_cast<float>((x / 4 + y / 3) % 13); }
float distance_from_sample(const Image& image) {
  const std::map<std::string, std::pair<float, float>> lines{
      {"R", {0, 20}}, {"G", {255, -15}}, {"B", {100, 1}}, {"A", {255, -10}}};
  float levels = image.layout.display == sample_box ? 0 : INFINITY;
  for (const auto& channel : image.channels) {
    const std::pair<float, float> line = lines.at(channel.first);
    const Plane expected =
        draw(sample_box, [&](int x, int y) { return (line.first + line.second * sample_index(x, y)) / 255; });
    levels = std::max(levels, 255 * largest_difference(channel.second, expected));
  }
  return levels;
}

std::map<std::string, std::string> metadata_of(const Image& image) {
  std::map<std::string, std::string> all;
  for (const io::Attribute& attribute : image.layout.attributes) {
    if (attribute.type != io::png_chunk_type) all[attribute.name] = attribute.type + ":" + attribute.bytes;
  }
  return all;
}

Image read_by_both_routes(const std::filesystem::path& path) {
  Image own = load(path);
  const Image general = load(path, 0, io::Route::general);
  CHECK(largest_difference(own, general) == 0);
  CHECK(own.layout.channels == general.layout.channels);
  CHECK(own.layout.display == general.layout.display);
  CHECK(own.layout.compression == general.layout.compression);
  CHECK(fmt::format("{}", metadata_of(own)) == fmt::format("{}", metadata_of(general)));
  const auto own_reader = io::open_image(path), general_reader = io::open_image(path, io::Route::general);
  CHECK(own_reader->header().format == general_reader->header().format);
  CHECK(own_reader->header().straight_alpha == general_reader->header().straight_alpha);
  CHECK(own_reader->header().tagged_linear == general_reader->header().tagged_linear);
  return own;
}

/// Goes past 0..1, and has a NaN.
io::OutputPart noisy_part(const Box& box, const std::string& channels, SampleType type,
                          const std::vector<io::Attribute>& attributes = {}) {
  io::Part layout{"", box, box, {}, attributes};
  for (const char name : channels) layout.channels.push_back({std::string(1, name), type});
  return {layout, [box](int channel, int y, float* scratch) {
            const Formula value = noise(channel);
            for (int x = 0; x < box.width(); ++x) scratch[x] = x == 5 && y == 5 ? NAN : 1.2f * value(x / 3, y) - 0.1f;
            return scratch;
          }};
}

void check_writers_agree(const Workspace& work, const io::Encoding& encoding, const io::OutputPart& part) {
  const std::filesystem::path own = work / ("own." + encoding.format), general = work / ("general." + encoding.format);
  io::write_file(own, io::encode_image(encoding, std::array{part}));
  io::write_file(general, io::encode_image(encoding, std::array{part}, io::Route::general));
  CHECK(largest_difference(read_by_both_routes(own), read_by_both_routes(general)) == 0);
  CHECK(io::open_image(own)->header().straight_alpha == io::open_image(general)->header().straight_alpha);
}

/// The least that libpng takes for an RGB profile, and a long tail.
std::string rgb_profile() {
  std::string profile(70000, '\0');
  profile.replace(0, 24, std::string("\0\1\x11\x70none\2\0\0\0mntrRGB XYZ ", 24));
  profile.replace(36, 4, "acsp");
  profile.replace(68, 12, std::string("\0\0\xf6\xd6\0\1\0\0\0\0\xd3\x2d", 12));
  for (std::size_t i = 200; i < profile.size(); ++i) profile[i] = static_cast<char>(i % 251 + 1);
  return profile;
}

}  // namespace

TEST_CASE("both routes write and read the same pixels") {
  const Workspace work;
  using enum SampleType;
  const std::vector<std::tuple<std::string, std::string, SampleType>> kinds{
      {"png", "", uint8},         {"png", "zip:6", uint16},   {"png", "zip:0", uint8}, {"jpeg", "", uint8},
      {"jpeg", "jpeg:40", uint8}, {"tiff", "", uint8},        {"tiff", "lzw", uint16}, {"tiff", "zip:1", float32},
      {"tiff", "none", float32},  {"tiff", "packbits", uint8}};
  for (const auto& kind : kinds) {
    const std::string format = std::get<0>(kind), compression = std::get<1>(kind);
    for (const std::string channels : {"Y", "YA", "RGB", "RGBA"}) {
      if (format == "jpeg" && channels.ends_with('A')) continue;
      for (const Box& box : {Box{0, 0, 1, 1}, Box{-3, 2, 34, 135}}) {
        INFO(format, " ", compression, " ", channels, " ", box.width());
        const SampleType type = std::get<2>(kind);
        check_writers_agree(work, {format, compression, is_integer(type)}, noisy_part(box, channels, type));
      }
    }
  }
}

TEST_CASE("files of many bands, each compressed apart, are whole") {
  const Workspace work;
  check_writers_agree(work, {"jpeg"}, noisy_part({0, 0, 17, 1290}, "RGB", SampleType::uint8));
  check_writers_agree(work, {"jpeg"}, noisy_part({0, 0, 9, 640}, "Y", SampleType::uint8));
  const Formula value = noise(1);
  const Plane rows =
      draw({0, 0, 4100, 16}, [&](int x, int y) { return std::floor(value(x / (1 + y), y) * 255) / 255; });
  const Box box{0, 0, 4096, 400};
  const io::Part layout = noisy_part(box, "RGBA", SampleType::uint8).layout;
  const auto row = [&](int channel, int y, float*) { return rows.at(channel, y * y / 7 % 16); };
  for (const char* level : {"zip:0", "zip:1", "zip:5"}) {
    io::write_file(work / "a.png", io::encode_image({"png", level}, std::array{io::OutputPart{layout, row}}));
    const Image image = load(work / "a.png");
    int wrong = 0;
    for (int y = 0; y < box.y1; ++y) {
      const float* expected = row(2, y, nullptr);
      wrong += std::equal(expected, expected + box.x1, image.channels.at("B").row(y)) ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("metadata comes back from each format, by either route") {
  const Workspace work;
  const std::vector<io::Attribute> everyday{text_attribute("comments", "Würfel"),
                                            text_attribute("owner", "A studio"),
                                            text_attribute("Artist", "An artist"),
                                            text_attribute("Software", "A renderer"),
                                            text_attribute("capDate", "2020:01:02 03:04:05"),
                                            float_attribute("pixelAspectRatio", "float", {2}),
                                            {"ICCProfile", "icc", rgb_profile()}};
  for (const std::string format : {"png", "jpeg", "tiff"}) {
    INFO(format);
    std::vector<io::Attribute> attributes = everyday;
    for (const bool rich : {false, true}) {
      if (rich) attributes.push_back(text_attribute("Exif:LensModel", "A name"));
      if (rich && format == "jpeg") attributes.push_back(text_attribute("IPTC:City", "A city"));
      const std::array parts{noisy_part({0, 0, 8, 8}, "RGB", SampleType::uint8, attributes)};
      io::write_file(work / ("a." + format), io::encode_image({format, "", false, true}, parts));
      const Image image = read_by_both_routes(work / ("a." + format));
      for (const io::Attribute& attribute : attributes) {
        const io::Attribute* found = image.layout.find(attribute.name);
        const bool has_room = format != "tiff" || !attribute.name.starts_with("Exif:");
        CHECK_MESSAGE((found != nullptr && *found == attribute) == has_room, attribute.name);
      }
    }
  }
}

TEST_CASE("metadata that a format cannot hold does not cost the picture") {
  const Workspace work;
  const std::string essay(140000, 'x');
  const std::vector<io::Attribute> attributes{text_attribute("comments", essay),
                                              text_attribute("Artist", essay),
                                              text_attribute("Exif:LensModel", essay),
                                              text_attribute("Keywords", essay),
                                              text_attribute(" ", "x"),
                                              text_attribute(std::string(200, 'k'), "x"),
                                              text_attribute("capDate", "2020:99:99 99:99:99"),
                                              {"ICCProfile", "icc", "no profile"},
                                              float_attribute("pixelAspectRatio", "float", {1e30f})};
  for (const char* name : {"a.jpg", "a.png"}) {
    save(work / name, {{sample_box, {{"Y", constant(0.2f), SampleType::uint8}}, "", attributes}});
    CHECK(load(work / name)("Y", 3, 3) == 0.2f);
  }
  save(work / "a.jpg", {{sample_box, {{"Y", constant(0), SampleType::uint8}}, "", {attributes[0]}}});
  CHECK(metadata_of(load(work / "a.jpg")).at("comments").ends_with(essay));
}

TEST_CASE("other programs' files read the same by both routes") {
  for (const char* name : {"soft.png", "palette4.png", "palette8.png", "interlaced.png", "one-bit.png", "offset.png",
                           "catalogued.png", "turned.png", "offset.tif", "planar.tif", "tiled.tif", "turned.tif",
                           "turned-jpeg.tif", "progressive.jpg", "inks.jpg", "camera.jpg", "turned.jpg"}) {
    INFO(std::string(name));
    read_by_both_routes(sample(name));
  }
  CHECK(metadata_of(load(sample("camera.jpg"))).at("Exif:LensModel") == "string:A lens");
  CHECK(metadata_of(load(sample("catalogued.png"))).at("IPTC:City") == "string:A city");
}

TEST_CASE("however the picture is stored, it reads as it looks") {
  for (const char* name : {"interlaced.png", "offset.png", "offset.tif", "planar.tif", "planar-lzma.tif", "tiled.tif",
                           "soft.bmp", "soft.sgi", "soft.jp2", "soft.ico", "soft.dds", "palette4.png"}) {
    INFO(std::string(name));
    const Image image = load(sample(name));
    CHECK(image.channels.size() == 4);
    CHECK(distance_from_sample(image) < 0.01);
    CHECK(io::open_image(sample(name))->header().straight_alpha);
  }
  for (const char* name :
       {"turned.png", "turned.jpg", "turned.tif", "turned-jpeg.tif", "turned.webp", "padded.bmp", "palette8.tif"}) {
    INFO(std::string(name));
    const Image image = load(sample(name));
    CHECK(image.channels.size() == 3);
    CHECK(distance_from_sample(image) < (std::string(name).find("jp") != std::string::npos ? 4 : 0.01));
    CHECK(image.layout.find("Orientation") == nullptr);
  }
  const bool straight = io::open_image(sample("soft.webp"))->header().straight_alpha;
  CHECK(255 * load(sample("soft.webp"))("R", 39, 9) == doctest::Approx(straight ? 240 : 240 * 135 / 255).epsilon(0.01));
}

TEST_CASE("each orientation is turned upright, with its pixel aspect") {
  const Workspace work;
  const Formula place = [](int x, int y) { return static_cast<float>(x + 10 * y) / 255; };
  // By Exif's table: the stored pixels that are seen at the top left and the top right, of 4 by 3.
  const std::vector<std::pair<float, float>> corners{{0, 3},  {3, 0},  {23, 20}, {20, 23},
                                                     {0, 20}, {20, 0}, {23, 3},  {3, 23}};
  for (int way = 1; way <= 8; ++way) {
    for (const char* name : {"a.png", "a.tif"}) {
      INFO(std::string(name), " ", way);
      save(work / name,
           {{{0, 0, 4, 3},
             {{"Y", place, SampleType::uint8}},
             "",
             {io::number_attribute("Orientation", way), float_attribute("pixelAspectRatio", "float", {2})}}});
      const Image image = load(work / name);
      CHECK(image.layout.data == (way < 5 ? Box{0, 0, 4, 3} : Box{0, 0, 3, 4}));
      CHECK(image("Y", 0, 0) == corners[way - 1].first / 255);
      CHECK(image("Y", image.layout.data.x1 - 1, 0) == corners[way - 1].second / 255);
      CHECK(io::pixel_aspect(image.layout) == (way < 5 ? 2 : 0.5f));
    }
  }
}

TEST_CASE("a palette's indices can be read as well as its colours") {
  const auto indices_of = [](const std::string& path) {
    const auto reader = io::open_image(path);
    REQUIRE(reader->header().paletted);
    Plane indices(reader->header().parts[0].data);
    reader->read_palette_indices(0, [&](int y, std::span<const float* const> rows) {
      std::copy_n(rows[0], indices.box().width(), indices.row(y));
    });
    return indices;
  };
  for (const char* name : {"palette4.png", "palette8.png", "palette8.tif", "palette4.tif", "catalogued.png"}) {
    INFO(std::string(name));
    CHECK(same_bits(indices_of(sample(name)), draw(sample_box, sample_index)));
    CHECK(distance_from_sample(load(sample(name))) < 0.01);
  }
  CHECK_FALSE(io::open_image(sample("soft.png"))->header().paletted);
}

TEST_CASE("a damaged file fails by name, or reads; it never ends the process") {
  const Workspace work;
  std::mt19937 random(1);
  int refused = 0;
  const TestPart part{{0, 0, 3, 3}, {{"Y", noise(1)}}, "one", {io::number_attribute("version", 1)}};
  save(work / "whole.exr", {part, {part.data, part.channels, "two"}}, "rle");
  for (const std::string name :
       {"interlaced.png", "turned.png", "turned.jpg", "progressive.jpg", "tiled.tif", "planar.tif", "palette4.tif",
        "turned.webp", "frames.jpg", "turned-jpeg.tif", "whole.exr"}) {
    const std::string whole = work.read(name.ends_with("exr") ? name : sample(name));
    for (int trial = 0; trial < 25; ++trial) {
      std::string bytes = whole;
      bytes[random() % bytes.size()] ^= static_cast<char>(1 << random() % 3);
      work.write(name, bytes);
      try {
        const auto reader = io::open_image(work / name);
        if (reader->header().parts[0].data.area() < 100000) load(work / name);
        reader->other_pictures();
      } catch (const Error& error) {
        CHECK(std::string(error.what()).find(name) != std::string::npos);
        ++refused;
      }
    }
  }
  CHECK(refused > 50);
}

}  // namespace core_formats
