#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "core/io/image_io.h"

/// Small images, made from formulas and read back whole.
namespace limn::test {

using io::SampleType;
using kernels::Box;
using kernels::Plane;
using Formula = std::function<float(int x, int y)>;

Formula constant(float value);
/// Repeatable noise in 0..1.
Formula noise(unsigned seed);
Plane draw(const Box& box, const Formula& formula);

struct TestChannel {
  std::string name;
  Formula formula;
  SampleType type = SampleType::float32;
};

struct TestPart {
  Box data;
  std::vector<TestChannel> channels;
  std::string name{};
  std::vector<io::Attribute> attributes{};
  Box display{};  ///< Empty for the data window.
};

io::Attribute text_attribute(const std::string& name, const std::string& text);
io::Attribute float_attribute(const std::string& name, const std::string& type, const std::vector<float>& values);
/// R, G, B and, if there are four formulas, A.
std::vector<TestChannel> rgba(const std::vector<Formula>& formulas, SampleType type = SampleType::float32,
                              const std::string& prefix = "");

/// The extension picks the format. Alpha is stored as it is given.
void save(const std::filesystem::path& path, const std::vector<TestPart>& parts, const std::string& compression = "");

struct Image {
  io::Part layout;
  std::map<std::string, Plane> channels;

  /// 0 outside the data window.
  float operator()(const std::string& channel, int x, int y) const;
  double sum(const std::string& channel) const;
};

Image load(const std::filesystem::path& path, int part = 0, io::Route route = io::Route::fastest);

/// Infinite if the boxes or channels differ, or only one side is NaN.
float largest_difference(const Plane& a, const Plane& b);
float largest_difference(const Image& a, const Image& b);
bool same_bits(const Plane& a, const Plane& b);

/// Runs the body once for each instruction set that this CPU has.
void on_every_simd_target(const std::function<void()>& body);

}  // namespace limn::test
