#include "kernels/lines/trace.h"

#include "kernels/image/parallel.h"
#include "kernels/image/prefetch.h"

namespace limn::kernels {

double Trace::extent() const {
  double sum = 0;
  for (int i = 0; i < size(); ++i) sum += length((*this)[i + 1].at - points[i].at);
  return sum;
}

std::vector<float> sums_along(const std::vector<float>& values, int reach, bool closed) {
  const auto count = static_cast<int>(values.size());
  if (closed) reach = std::min(reach, (count - 1) / 2);
  const auto value = [&](int i) -> double {
    if (i >= 0 && i < count) return values[i];
    return closed ? values[i < 0 ? i + count : i - count] : 0;
  };
  double sum = 0;
  for (int i = -reach; i < reach; ++i) sum += value(i);
  std::vector<float> result(count);
  for (int i = 0; i < count; ++i) {
    sum += value(i + reach);
    result[i] = static_cast<float>(sum);
    sum -= value(i - reach);
  }
  return result;
}

std::vector<float> averages_along(std::vector<float> values, int reach, bool closed) {
  if (std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) == values.end()) return values;
  const auto count = static_cast<int>(values.size());
  const auto count_at = [&](int i) {
    return closed ? 2 * std::min(reach, (count - 1) / 2) + 1 : std::min(i, reach) + 1 + std::min(count - 1 - i, reach);
  };
  for (int round = 0; round < 2; ++round) {
    values = sums_along(values, reach, closed);
    for (int i = 0; i < count; ++i) values[i] /= static_cast<float>(count_at(i));
  }
  return values;
}

std::vector<float> Trace::values(float TracePoint::*member) const {
  std::vector<float> result(points.size());
  for (int i = 0; i < size(); ++i) result[i] = points[i].*member;
  return result;
}

void Trace::average(float TracePoint::*member, int reach) {
  const std::vector<float> result = averages_along(values(member), reach, closed);
  for (int i = 0; i < size(); ++i) points[i].*member = std::max(result[i], 0.0f);
}

void for_each_trace(Traces& traces, const std::function<void(Trace&)>& body) {
  for_each_index(static_cast<int>(traces.size()), 4, [&](int i) {
    prefetch(traces[i].points);
    body(traces[i]);
  });
}

}  // namespace limn::kernels
