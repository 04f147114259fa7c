#pragma once

#include "core/load/frame_files.h"

/// Depth as a 32-bit float whose four bytes are a picture's four channels, as simulators save it.
namespace limn {

inline bool is_float_packing(std::optional<DepthPacking> packing) {
  return packing == DepthPacking::float_rgba || packing == DepthPacking::float_bgra;
}

/// The red, green, blue and alpha of the pass's layer, if it has those in 8 bits. Otherwise none.
std::vector<int> byte_channels(const Located& pass);

/// The packing that the layer's pixels suggest, if any. It reads them at once.
std::optional<DepthPacking> guess_float_packing(const Located& pass, const FrameFiles& files);

/// Such as "--depth-packing float-rgba".
std::string float_packing_flag(DepthPacking packing);

}  // namespace limn
