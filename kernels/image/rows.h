#pragma once

#include <span>

/// Arithmetic on rows of `count` floats. `out` may be one of the inputs, except in weighted_sum.
namespace limn::kernels {

struct WeightedRow {
  const float* row;
  float weight;
};

/// The sum of the terms, in their order; zero if there are none.
void weighted_sum(std::span<const WeightedRow> terms, float* out, int count);
/// a b scale.
void multiply(const float* a, const float* b, float scale, float* out, int count);
/// a / b, and 0 where b is 0.
void divide(const float* a, const float* b, float* out, int count);
/// a (1 - b).
void hold_out(const float* a, const float* b, float* out, int count);
/// a + b scale.
void add_scaled(const float* a, const float* b, float scale, float* out, int count);
/// a scale + offset.
void scale_and_offset(const float* a, float scale, float offset, float* out, int count);
/// out + a b scale.
void add_product(const float* a, const float* b, float scale, float* out, int count);
void maximum(const float* a, const float* b, float* out, int count);
/// The least of a and 1 - b.
void limit_to_rest(const float* a, const float* b, float* out, int count);
/// 0 where a is negative.
void square_root(const float* a, float* out, int count);
/// Clamps to 0..1. NaN becomes 0.
void saturate_row(const float* a, float* out, int count);
/// 1 where a >= edge, else 0.
void step(const float* a, float edge, float* out, int count);
/// What an 8-bit render target would store.
void round_to_8_bits(const float* a, float* out, int count);
bool all_finite(const float* a, int count);

}  // namespace limn::kernels
