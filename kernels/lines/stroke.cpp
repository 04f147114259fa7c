#include "kernels/lines/stroke.h"

namespace limn::kernels {

Point Stroke::outward(int i, int reach, double aspect) const {
  const Point along = direction(i, reach), side = unit(across({along.x * aspect, along.y}));
  const double way = dot(side, centre_of(points[i].behind) - centre_of(points[i].front));
  return side * (way > 0 ? 1 : way < 0 ? -1 : 0);
}

double Stroke::extent() const {
  double sum = 0;
  for (int i = 0; i < size(); ++i) sum += length((*this)[i + 1].at - points[i].at);
  return sum;
}

void sum_along(std::span<float> values, int reach, bool closed) {
  const auto count = static_cast<int>(values.size());
  reach = std::clamp(closed ? (count - 1) / 2 : count, 0, reach);
  thread_local std::vector<float> padded;  // Lines are many and short, and this saves allocating for each.
  padded.assign(count + 2 * reach, 0);
  std::ranges::copy(values, padded.begin() + reach);
  if (closed) std::ranges::copy(values.last(reach), padded.begin());
  if (closed) std::ranges::copy(values.first(reach), padded.end() - reach);
  double sum = 0;
  for (int i = 0; i < 2 * reach; ++i) sum += padded[i];
  for (int i = 0; i < count; ++i) {
    sum += padded[i + 2 * reach];
    values[i] = static_cast<float>(sum);
    sum -= padded[i];
  }
}

void average_along(std::span<float> values, int reach, bool closed) {
  if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) return;
  const auto count = static_cast<int>(values.size());
  const auto count_at = [&](int i) {
    return closed ? 2 * std::min(reach, (count - 1) / 2) + 1 : std::min(i, reach) + 1 + std::min(count - 1 - i, reach);
  };
  for (int round = 0; round < 2; ++round) {
    sum_along(values, reach, closed);
    for (int i = 0; i < count; ++i) values[i] /= static_cast<float>(count_at(i));
  }
}

void Stroke::average(float StrokePoint::*member, int reach, float least) {
  thread_local std::vector<float> values;
  values.resize(points.size());
  for (int i = 0; i < size(); ++i) values[i] = points[i].*member;
  average_along(values, reach, closed);
  for (int i = 0; i < size(); ++i) points[i].*member = std::max(values[i], least);
}

}  // namespace limn::kernels
