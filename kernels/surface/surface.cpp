#include "kernels/surface/surface.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/surface/surface.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

constexpr float stereographic_scale = 1.7777f;

void decode_depth(const float* stored, const DepthEncoding& encoding, float* out, int count) {
  const auto decode = [=](auto d, auto v) {
    const auto depth = encoding.inverse ? hn::Set(d, 1.0f) / v : v;
    const auto stored_hit = hn::And(v > hn::Set(d, 1e-30f), v < hn::Set(d, encoding.stored_limit));  // NaN is neither.
    return hn::IfThenElse(hn::And(stored_hit, depth < hn::Set(d, encoding.far)), depth, hn::Set(d, background_depth));
  };
  map_row(out, count, decode, stored);
}

void flatten_ray_depth(float* depth, float x, float step, float y, int count) {
  for_each_vector(count, [=](auto d, int i) {
    const auto across = hn::Set(d, x) + hn::Iota(d, static_cast<float>(i)) * hn::Set(d, step);
    const auto ray = hn::LoadU(d, depth + i);
    const auto planar = ray / hn::Sqrt(across * across + hn::Set(d, y * y + 1));
    hn::StoreU(hn::IfThenElse(ray < hn::Set(d, background_depth), planar, ray), d, depth + i);
  });
}

void nearness(const float* depth, float* out, int count) {
  const auto invert = [](auto d, auto z) {
    return hn::IfThenElseZero(z < hn::Set(d, background_depth), hn::Set(d, 1.0f) / z);
  };
  map_row(out, count, invert, depth);
}

void decode_normals(const ConstVectorRow& stored, bool unit_range, const VectorRow& out, NormalCounts& counts,
                    int count) {
  for_each_vector(count, [&](auto d, int i) {
    auto x = hn::LoadU(d, stored[0] + i), y = hn::LoadU(d, stored[1] + i), z = hn::LoadU(d, stored[2] + i);
    const auto not_black = hn::Abs(x) + hn::Abs(y) + hn::Abs(z) > hn::Zero(d);
    const auto one = hn::Set(d, 1.0f);
    if (unit_range) {
      x = x + x - one;
      y = y + y - one;
      z = z + z - one;
    }
    const auto length = hn::Sqrt(x * x + y * y + z * z);
    const auto hit = hn::And(not_black, hn::And(length > hn::Set(d, 0.02f), length < hn::Set(d, 1e9f)));
    hn::StoreU(hn::IfThenElseZero(hit, x / length), d, out[0] + i);
    hn::StoreU(hn::IfThenElseZero(hit, y / length), d, out[1] + i);
    hn::StoreU(hn::IfThenElseZero(hit, z / length), d, out[2] + i);
    counts.hits += static_cast<int>(hn::CountTrue(d, hit));
    counts.too_long += static_cast<int>(hn::CountTrue(d, hn::And(hit, length > hn::Set(d, 1.1f))));
    counts.too_short += static_cast<int>(hn::CountTrue(d, hn::And(hit, length < hn::Set(d, 0.9f))));
  });
}

void pack_normals(const ConstVectorRow& normal, float* u, float* v, int count) {
  const auto pack = [](auto d, auto side, auto z) {
    const auto half = hn::Set(d, 0.5f), spread = hn::Max(z + hn::Set(d, 1.0f), hn::Set(d, 1e-6f));
    return half + half * side / (hn::Set(d, stereographic_scale) * spread);
  };
  map_row(u, count, pack, normal[0], normal[2]);
  map_row(v, count, pack, normal[1], normal[2]);
}

void unpack_normals(const float* u, const float* v, const VectorRow& out, int count) {
  for_each_vector(count, [&](auto d, int i) {
    const auto one = hn::Set(d, 1.0f), two = hn::Set(d, 2.0f), scale = hn::Set(d, stereographic_scale);
    const auto p = scale * (two * hn::LoadU(d, u + i) - one), q = scale * (two * hn::LoadU(d, v + i) - one);
    const auto g = two / (p * p + q * q + one);
    hn::StoreU(g * p, d, out[0] + i);
    hn::StoreU(g * q, d, out[1] + i);
    hn::StoreU(g - one, d, out[2] + i);
  });
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(decode_depth);
void decode_depth(const float* stored, const DepthEncoding& encoding, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(decode_depth)(stored, encoding, out, count);
}

HWY_EXPORT(flatten_ray_depth);
void flatten_ray_depth(float* depth, float x, float step, float y, int count) {
  HWY_DYNAMIC_DISPATCH(flatten_ray_depth)(depth, x, step, y, count);
}

HWY_EXPORT(nearness);
void nearness(const float* depth, float* out, int count) { HWY_DYNAMIC_DISPATCH(nearness)(depth, out, count); }

HWY_EXPORT(decode_normals);
void decode_normals(const ConstVectorRow& stored, bool unit_range, const VectorRow& out, NormalCounts& counts,
                    int count) {
  HWY_DYNAMIC_DISPATCH(decode_normals)(stored, unit_range, out, counts, count);
}

HWY_EXPORT(pack_normals);
void pack_normals(const ConstVectorRow& normal, float* u, float* v, int count) {
  HWY_DYNAMIC_DISPATCH(pack_normals)(normal, u, v, count);
}

HWY_EXPORT(unpack_normals);
void unpack_normals(const float* u, const float* v, const VectorRow& out, int count) {
  HWY_DYNAMIC_DISPATCH(unpack_normals)(u, v, out, count);
}

}  // namespace limn::kernels
#endif
