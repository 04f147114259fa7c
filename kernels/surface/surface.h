#pragma once

#include <array>

/// Depth and normals. Inside limn, depth is planar and positive, and a normal has length 1, or 0 where nothing
/// was hit.
namespace limn::kernels {

/// The depth of the background: finite, so that differences and reciprocals need no special case.
inline constexpr float background_depth = 1e30f;

struct DepthEncoding {
  bool inverse = false;
  float stored_limit = 1e9f;  ///< Stored values from here up are background.
  float far = 1e9f;           ///< So are distances from here up.
};

void decode_depth(const float* stored, const DepthEncoding& encoding, float* out, int count);
/// Turns distance from the eye into planar depth. Pixel i looks along (x + i step, y, -1).
void flatten_ray_depth(float* depth, float x, float step, float y, int count);
/// 1 / depth, which is linear on any plane; 0 for the background.
void nearness(const float* depth, float* out, int count);

using VectorRow = std::array<float*, 3>;
using ConstVectorRow = std::array<const float*, 3>;

struct NormalCounts {
  int hits = 0, too_long = 0, too_short = 0;
};

/// `unit_range` is n / 2 + 0.5. Black, very short and non-finite vectors are misses.
void decode_normals(const ConstVectorRow& stored, bool unit_range, const VectorRow& out, NormalCounts& counts,
                    int count);
/// Unity's stereographic encoding of view-space normals, and its inverse.
void pack_normals(const ConstVectorRow& normal, float* u, float* v, int count);
void unpack_normals(const float* u, const float* v, const VectorRow& out, int count);

}  // namespace limn::kernels
