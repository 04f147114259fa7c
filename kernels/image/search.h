#pragma once

#include <array>
#include <functional>
#include <span>

/// Edges are rare, so SIMD skips the rest of a row and plain code visits them.
namespace limn::kernels {

using FourRows = std::array<const float*, 4>;
using Visitor = std::function<void(int)>;

/// Calls visit(i), in order, where row[i] differs in its bits from any of the four others at i.
void for_each_change(const FourRows& others, const float* row, int count, const Visitor& visit);
/// From the left, calls visit(start, end) for each stretch over which no channel changes its bits.
void for_each_run(std::span<const float* const> channels, int count, const std::function<void(int, int)>& visit);
/// Calls visit(i), in order, where row[i] is not 0.
void for_each_nonzero(const float* row, int count, const Visitor& visit);
/// Whether every value is `value`.
bool all_equal(const float* row, float value, int count);

}  // namespace limn::kernels
