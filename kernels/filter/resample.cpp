#include "kernels/filter/resample.h"

#include <cmath>
#include <cstdint>

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/image/sample.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/resample.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

/// When enlarging, a vector's pixels all come from one vector of the source, so a shuffle does for a gather.
template <int Taps>
HWY_INLINE void enlarge_taps(const float* source, int source_x0, const AxisWeights& axis, float* out) {
  const int* first = axis.first.data();
  const float* weights = axis.weights.row(0);
  const std::ptrdiff_t stride = axis.weights.stride();
  const int wrap = axis.repeats ? AxisWeights::period - 1 : -1;  // Reading one period again keeps the table in cache.
  for_each_vector(static_cast<int>(axis.first.size()), [=](auto d, int x) {
    const hn::RebindToSigned<decltype(d)> di;
    const int at = x & wrap;
    const auto lanes = hn::IndicesFromVec(d, hn::LoadU(di, first + at) - hn::Set(di, first[at]));
    const float* from = source + (first[x] - source_x0);
    const auto term = [&](int k) {
      return hn::LoadU(d, weights + k * stride + at) * hn::TableLookupLanes(hn::LoadU(d, from + k), lanes);
    };
    auto sum = term(0);
    for (int k = 1; k < Taps; ++k) sum += term(k);
    hn::StoreU(sum, d, out + x);
  });
}

void enlarge_across(const float* source, int source_x0, const AxisWeights& axis, float* out) {
  if (axis.taps == 2) return enlarge_taps<2>(source, source_x0, axis, out);
  enlarge_taps<4>(source, source_x0, axis, out);
}

/// The default blur's reduction and enlargement are worth paths of their own.
void halve(const WeightedRow& upper, const WeightedRow& lower, const AxisWeights& across, float* out, int count) {
  const float left = across.weights.row(0)[0], right = across.weights.row(1)[0];
  for_each_vector(count, [=](auto d, int x) {
    const auto pair = [&](const WeightedRow& from) {
      hn::Vec<decltype(d)> even, odd;
      hn::LoadInterleaved2(d, from.row + std::ptrdiff_t{2} * x, even, odd);
      return hn::Set(d, left * from.weight) * even + hn::Set(d, right * from.weight) * odd;
    };
    hn::StoreU(pair(upper) + pair(lower), d, out + x);
  });
}

/// `line` starts a pixel before the first whole one, and gives two pixels for each after that.
void double_across(const float* line, float* out, int pairs) {
  for_each_vector(pairs, [=](auto d, int x) {
    const auto quarter = hn::Set(d, 0.25f), middle = hn::Set(d, 0.75f) * hn::LoadU(d, line + x + 1);
    hn::StoreInterleaved2(quarter * hn::LoadU(d, line + x) + middle, middle + quarter * hn::LoadU(d, line + x + 2), d,
                          out + std::ptrdiff_t{2} * x);
  });
}

void sample_points(const View& source, const float* x, const float* y, float* out, int count) {
  const Box& box = source.box;
  for_each_vector(count, [&](auto d, int i) {
    const hn::RebindToSigned<decltype(d)> di;
    const auto locate = [&](const float* position, int begin, int size) {
      const auto from_edge = hn::LoadU(d, position + i) - hn::Set(d, static_cast<float>(begin));
      return hn::Min(hn::Max(from_edge, hn::Zero(d)), hn::Set(d, static_cast<float>(size - 1)));
    };
    const auto u = locate(x, box.x0, box.width()), v = locate(y, box.y0, box.height());
    const auto left = hn::ConvertTo(di, u), top = hn::ConvertTo(di, v);
    const auto right = hn::Min(left + hn::Set(di, 1), hn::Set(di, box.width() - 1));
    const auto bottom = hn::Min(top + hn::Set(di, 1), hn::Set(di, box.height() - 1));
    const auto along = [&](auto row) {
      const auto start = row * hn::Set(di, static_cast<std::int32_t>(source.stride));
      return mix(hn::GatherIndex(d, source.origin, start + left), hn::GatherIndex(d, source.origin, start + right),
                 u - hn::ConvertTo(d, left));
    };
    hn::StoreU(mix(along(top), along(bottom), v - hn::ConvertTo(d, top)), d, out + i);
  });
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(enlarge_across);

HWY_EXPORT(halve);
HWY_EXPORT(double_across);

HWY_EXPORT(sample_points);
void sample_points(const View& source, const float* x, const float* y, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(sample_points)(source, x, y, out, count);
}

namespace {

double cubic_b_spline(double distance) {
  const double outer = std::max(0.0, 2 - std::abs(distance)), inner = std::max(0.0, 1 - std::abs(distance));
  return (outer * outer * outer - 4 * inner * inner * inner) / 6;
}

/// How many source pixels' centres the filter spans.
double support(Filter filter, double scale) {
  switch (filter) {
    case Filter::nearest: return 1;
    case Filter::bilinear: return 2;
    case Filter::area: return scale + 1;
    case Filter::spline: break;
  }
  return 4 * std::max(1.0, scale);
}

double weight(Filter filter, double scale, double distance) {
  switch (filter) {
    case Filter::nearest: return 1;
    case Filter::bilinear: return std::max(0.0, 1 - std::abs(distance));
    case Filter::area:
      return std::max(0.0, std::min(distance + 0.5, scale / 2) - std::max(distance - 0.5, -scale / 2)) / scale;
    case Filter::spline: break;
  }
  const double width = std::max(1.0, scale);
  return cubic_b_spline(distance / width) / width;
}

/// std::floor is slow without SSE4.
int floor_to_int(double value) {
  const auto whole = static_cast<int>(value);
  return whole > value ? whole - 1 : whole;
}

}  // namespace

Box Mapping::beneath(const Box& target) const {
  constexpr double rounding = 1e-6;
  if (target.empty()) return {};
  return {floor_to_int(x(target.x0) + rounding), floor_to_int(y(target.y0) + rounding),
          floor_to_int(x(target.x1) - rounding) + 1, floor_to_int(y(target.y1) - rounding) + 1};
}

AxisWeights::AxisWeights(Filter filter, const Placement& placement, int begin, int end) : first(end - begin) {
  const double scale = placement.scale, span = support(filter, scale);
  const bool whole_pixels = scale == std::floor(scale) && placement.offset == std::floor(placement.offset);
  taps = static_cast<int>(std::ceil(span)) - (filter == Filter::area && whole_pixels ? 1 : 0);
  weights = Plane::scratch(end - begin, taps);
  bool uniform = end - begin > 1;
  enlarges = taps == 2 || taps == 4;
  for (int i = 0; i < end - begin; ++i) {
    const double centre = placement(begin + i + 0.5);
    first[i] = floor_to_int(centre - span / 2 + 0.5);
    for (int k = 0; k < taps; ++k) {
      weights.row(k)[i] = static_cast<float>(weight(filter, scale, first[i] + k + 0.5 - centre));
      uniform = uniform && weights.row(k)[i] == weights.row(k)[0];
    }
    for (int k = 0; i >= period && k < taps; ++k) {
      repeats = repeats && weights.row(k)[i] == weights.row(k)[i - period] &&
                first[i] - first[i - period] == first[period] - first[0];
    }
    if (i == 0) continue;
    uniform = uniform && first[i] - first[i - 1] == first[1] - first[0];
    enlarges = enlarges && first[i] - first[i - 1] <= 1;
  }
  if (uniform) stride = first[1] - first[0];
  doubles = filter == Filter::bilinear && scale == 0.5 && placement(begin) == std::floor(placement(begin)) &&
            (end - begin) % 2 == 0;
}

Resampler::Resampler(Filter filter, const Mapping& mapping, const Box& region)
    : region_(region),
      unchanged_(filter != Filter::spline && mapping == Mapping{}),
      across_(filter, mapping.x, region.x0, region.x1),
      down_(filter, mapping.y, region.y0, region.y1),
      source_x0_(across_.first.front()),
      source_x1_(across_.first.back() + across_.taps) {}

void Resampler::row(const View& source, int y, Plane& scratch, float* out) const {
  thread_local Taps taps;
  const auto taps_of = [](const AxisWeights& axis, int pixel) -> const Taps& {
    taps.resize(axis.taps);
    for (int k = 0; k < axis.taps; ++k) taps[k] = {k, axis.weights.row(k)[pixel]};
    return taps;
  };
  const int count = region_.width(), top = down_.first[y - region_.y0];
  const Taps& down = taps_of(down_, y - region_.y0);
  if (across_.stride == 2 && across_.taps == 2 && down_.taps == 2) {
    const auto term = [&](int k) {
      return WeightedRow{kernels::read_row(source, source_x0_, source_x1_, top + k, scratch.row(k)), down[k].weight};
    };
    return HWY_DYNAMIC_DISPATCH(halve)(term(0), term(1), across_, out, count);
  }
  float* line = scratch.row(0) + (source_x0_ & (Plane::slack - 1));  // Aligned as the source's rows usually are.
  filter_down(source, down, source_x0_, source_x1_, top, line);
  if (across_.doubles) {
    HWY_DYNAMIC_DISPATCH(double_across)(line, out, count / 2);
  } else if (across_.enlarges) {
    HWY_DYNAMIC_DISPATCH(enlarge_across)(line, source_x0_, across_, out);
  } else if (across_.stride > 0 && across_.stride <= Plane::slack) {  // Filtering every pixel beats gathering some.
    float* dense = scratch.row(1);
    filter_across(line, taps_of(across_, 0), dense, (count - 1) * across_.stride + 1);
    for (std::ptrdiff_t x = 0; x < count; ++x) out[x] = dense[x * across_.stride];
  } else {
    std::fill_n(out, count, 0.0f);
    for (int k = 0; k < across_.taps; ++k) {
      const float* weights = across_.weights.row(k);
      for (int x = 0; x < count; ++x) out[x] += weights[x] * line[across_.first[x] - source_x0_ + k];
    }
  }
}

const float* Resampler::read_row(const View& source, int y, Plane& scratch, float* out) const {
  if (unchanged_) return kernels::read_row(source, region_.x0, region_.x1, y, out);
  row(source, y, scratch, out);
  return out;
}

Plane Resampler::operator()(const View& source) const {
  Plane out(region_);
  const int cost_of_a_row = std::max(region_.width(), (source_x1_ - source_x0_) * down_.taps / 2);
  for_each_strip({0, region_.y0, cost_of_a_row, region_.y1}, [&](int y0, int y1) {
    Plane working = scratch();
    for (int y = y0; y < y1; ++y) row(source, y, working, out.row(y));
  });
  return out;
}

Plane resample(const View& source, Filter filter, const Mapping& mapping, const Box& region) {
  return region.empty() ? Plane() : Resampler(filter, mapping, region)(source);
}

}  // namespace limn::kernels
#endif
