#include "core/compare/onsets.h"

namespace limn::compare {
namespace {

/// Whether result i and the one before it are frames of one shot.
bool goes_on(std::span<const Result> results, std::size_t i) {
  if (i == 0 || i >= results.size()) return false;
  const auto without_digits = [](std::string name) {
    std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
    return name;
  };
  return results[i].pair.frame || without_digits(results[i].pair.name) == without_digits(results[i - 1].pair.name);
}

bool is_faulty(const Result& result, bool must_fail) {
  return result.status == Status::failed || (!must_fail && result.figures && result.figures->max_error > 0);
}

}  // namespace

std::vector<Stretch> find_stretches(std::span<const Result> results) {
  std::vector<Stretch> stretches;
  for (const bool fails : {false, true}) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!is_faulty(results[i], fails) || (!goes_on(results, i) && !goes_on(results, i + 1))) continue;
      if (!goes_on(results, i) || !is_faulty(results[i - 1], fails)) stretches.push_back({i, i, fails});
      stretches.back().last = i;
    }
  }
  return stretches;
}

std::vector<std::size_t> turning_points(std::span<const Result> results, std::size_t most) {
  std::vector<Stretch> stretches = find_stretches(results);
  const auto failing = std::ranges::find(stretches, true, &Stretch::fails);
  const std::size_t first_failure = failing != stretches.end() ? failing->first : 0;
  const std::size_t first_difference = stretches.empty() ? 0 : stretches.front().first;
  std::ranges::stable_sort(stretches, std::greater(), [&](const Stretch& stretch) {
    return std::tuple(stretch.first == (stretch.fails ? first_failure : first_difference), stretch.fails,
                      stretch.last - stretch.first);
  });
  std::vector<std::size_t> points;
  const auto add = [&](std::size_t i) {
    if (points.size() < most && std::ranges::count(points, i) == 0) points.push_back(i);
  };
  for (const Stretch& stretch : stretches) {
    add(stretch.first);
    if (goes_on(results, stretch.first)) add(stretch.first - 1);
  }
  for (const Stretch& stretch : stretches) {
    add(stretch.last);
    if (goes_on(results, stretch.last + 1)) add(stretch.last + 1);
  }
  return points;
}

}  // namespace limn::compare
