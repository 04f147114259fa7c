#include "tests/support/images.h"

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <cmath>
#include <numeric>

#include "core/io/formats.h"
#include "core/io/output_file.h"

namespace limn::test {

Formula constant(float value) {
  return [value](int, int) { return value; };
}

Formula noise(unsigned seed) {
  return [seed](int x, int y) {
    std::uint32_t bits =
        (seed * 0x9e3779b9U) ^ (static_cast<unsigned>(x) * 0x85ebca6bU) ^ (static_cast<unsigned>(y) * 0xc2b2ae35U);
    for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU + 1;
    return static_cast<float>(bits >> 8) / 0x1p24f;
  };
}

Plane draw(const Box& box, const Formula& formula) {
  Plane plane(box);
  for (int y = box.y0; y < box.y1; ++y) {
    for (int x = box.x0; x < box.x1; ++x) *plane.at(x, y) = formula(x, y);
  }
  return plane;
}

io::Attribute text_attribute(const std::string& name, const std::string& text) { return {name, "string", text}; }

io::Attribute float_attribute(const std::string& name, const std::string& type, const std::vector<float>& values) {
  return {name, type, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)}};
}

std::vector<TestChannel> rgba(const std::vector<Formula>& formulas, SampleType type, const std::string& prefix) {
  std::vector<TestChannel> channels;
  for (std::size_t c = 0; c < formulas.size(); ++c) channels.push_back({prefix + "RGBA"[c], formulas[c], type});
  return channels;
}

void save(const std::filesystem::path& path, const std::vector<TestPart>& parts, const std::string& compression) {
  std::vector<Plane> planes;
  std::vector<io::OutputPart> outputs;
  for (const TestPart& part : parts) {
    io::Part layout{part.name, part.data, part.display.empty() ? part.data : part.display, {}, part.attributes};
    std::vector<kernels::View> views;
    for (const TestChannel& channel : part.channels) {
      layout.channels.push_back({channel.name, channel.type});
      views.push_back(planes.emplace_back(draw(part.data, channel.formula)).view());
    }
    outputs.push_back(io::part_from_views(layout, views));
  }
  const std::string format = io::find_format(path.extension().string().substr(1))->name;
  io::write_file(path, io::encode_image({format, compression, format != "exr"}, outputs));
}

float Image::operator()(const std::string& channel, int x, int y) const {
  return layout.data.contains(x, y) ? *channels.at(channel).at(x, y) : 0;
}

double Image::sum(const std::string& channel) const {
  const Plane& plane = channels.at(channel);
  double total = 0;
  for (int y = layout.data.y0; y < layout.data.y1; ++y)
    total = std::accumulate(plane.row(y), plane.row(y) + layout.data.width(), total);
  return total;
}

Image load(const std::filesystem::path& path, int part, io::Route route) {
  const auto reader = io::open_image(path, route);
  Image image{reader->header().parts.at(part), {}};
  std::vector<int> all(image.layout.channels.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Plane> planes = io::read_planes(*reader, part, all);
  for (const int c : all) image.channels[image.layout.channels[c].name] = std::move(planes[c]);
  return image;
}

float largest_difference(const Plane& a, const Plane& b) {
  if (a.box() != b.box()) return INFINITY;
  float largest = 0;
  for (int y = a.box().y0; y < a.box().y1; ++y) {
    for (int x = 0; x < a.box().width(); ++x) {
      const float u = a.row(y)[x], v = b.row(y)[x];
      if (std::isnan(u) != std::isnan(v)) return INFINITY;
      if (u != v && !std::isnan(u)) largest = std::max(largest, std::abs(u - v));
    }
  }
  return largest;
}

float largest_difference(const Image& a, const Image& b) {
  float largest = a.channels.size() == b.channels.size() ? 0 : INFINITY;
  for (const auto& [name, plane] : a.channels) {
    largest = std::max(largest, b.channels.contains(name) ? largest_difference(plane, b.channels.at(name)) : INFINITY);
  }
  return largest;
}

bool same_bits(const Plane& a, const Plane& b) {
  bool same = a.box() == b.box();
  for (int y = a.box().y0; same && y < a.box().y1; ++y)
    same = std::memcmp(a.row(y), b.row(y), a.box().width() * sizeof(float)) == 0;
  return same;
}

void on_every_simd_target(const std::function<void()>& body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO("SIMD target ", std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace limn::test
