#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/base/color_space.h"

/// The bytes of files that limn's own writers cannot make, laid out by their specifications.
namespace limn::test {

/// From the high bit down, and padded to a whole byte.
std::string packed_bits(const std::vector<std::uint64_t>& numbers, int bits);

struct TiffPage {
  std::string pixels;                              ///< One strip.
  std::map<int, std::vector<std::uint64_t>> tags;  ///< Of 16-bit numbers. The strip's own are added.
  std::map<int, std::string> blocks{};             ///< Tags of plain bytes.
};
/// Big-endian, with each directory before its pixels.
std::string tiff_file(const std::vector<TiffPage>& pages);

using PngChunks = std::vector<std::pair<std::string, std::string>>;
/// One row, after those chunks.
std::string png_file(int width, int bits, int color_type, const std::string& row, const PngChunks& chunks = {});
/// The contents of an iCCP chunk.
std::string png_profile(const std::string& profile);

inline constexpr Chromaticities srgb_xy{0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329},
    p3_xy{0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329};
/// ICC's parametric curve: a gamma alone, or g, a, b, c and d.
inline const std::vector<double> srgb_curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};

std::string rgb_profile(const Chromaticities& xy, const std::vector<double>& curve);
std::string grey_profile(double gamma);
/// A profile that is a table. In RGB it is sRGB with red and blue exchanged. In CMYK any ink at all prints sRGB's red.
std::string table_profile(bool for_inks);

}  // namespace limn::test
