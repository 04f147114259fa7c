#include "core/load/float_bytes.h"

#include <atomic>
#include <cmath>

namespace limn {

std::vector<int> byte_channels(const Located& pass) {
  const std::optional<Found> layer = pass.file->catalog.named(pass.label);
  const bool fits = layer && layer->channels.size() == 4 && pass.type() == io::SampleType::uint8;
  return fits ? layer->channels : std::vector<int>();
}

/// Alpha holds the sign and most of the exponent, so for any likely distance it lies in a narrow range. Of red and
/// blue, the one that holds the lowest byte is noise or, where the distances are round numbers, zero.
std::optional<DepthPacking> guess_float_packing(const Located& pass, const FrameFiles& files) {
  constexpr long nearest = 0x3a, farthest = 0x50, nothing = 0, infinite = 0x7f;  // From 0.0005 to 3e10.
  Located bytes = pass.at_own_size();
  bytes.channels = byte_channels(pass);
  if (bytes.channels.empty()) return std::nullopt;
  std::atomic<std::int64_t> likely = 0, unlikely = 0;
  std::array<std::atomic<std::int64_t>, 2> roughness{};
  files.read_now(bytes, [&](const PassRow& row) {
    const auto level = [&](int c, int i) { return i < 0 ? 0 : std::lround(row.channels[c][i] * 255); };
    std::array<std::int64_t, 2> counts{}, steps{};
    for (int i = 0; i < row.count; ++i) {
      const long top = level(3, i);
      if (top != nothing && top != infinite) ++counts[top >= nearest && top <= farthest ? 0 : 1];
      for (const int end : {0, 1}) steps[end] += std::abs(level(2 * end, i) - level(2 * end, i - 1));
    }
    likely += counts[0];
    unlikely += counts[1];
    for (const int end : {0, 1}) roughness[end] += steps[end];
  });
  if (likely <= 20 * unlikely) return std::nullopt;
  const bool red_is_lowest = roughness[0] == 0 || (roughness[1] != 0 && roughness[0] > roughness[1]);
  return red_is_lowest ? DepthPacking::float_rgba : DepthPacking::float_bgra;
}

std::string float_packing_flag(DepthPacking packing) {
  return packing == DepthPacking::float_rgba ? "--depth-packing float-rgba" : "--depth-packing float-bgra";
}

}  // namespace limn
