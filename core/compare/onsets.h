#pragma once

#include <span>

#include "core/compare/result.h"

namespace limn::compare {

/// Frames in a row of one shot that all fail, or that all differ at all. In a folder, a shot is the files whose names
/// differ only in their digits.
struct Stretch {
  std::size_t first, last;  ///< Positions among the results.
  bool fails;
};

/// Those that differ come before those that fail, each in the order of the results.
std::vector<Stretch> find_stretches(std::span<const Result> results);

/// Up to `most` positions that tell how a fault comes and goes, the most telling first: the first frames of stretches
/// and the frames before them, from the earliest and then the longest; then their last frames and those after.
std::vector<std::size_t> turning_points(std::span<const Result> results, std::size_t most);

}  // namespace limn::compare
