#include "kernels/lines/line_index.h"

namespace limn::kernels {

LineIndex::LineIndex(const std::vector<Stroke>& strokes, const Box& frame) : grid_(frame), firsts_(strokes.size()) {
  std::vector<std::pair<double, int>> heights;
  std::size_t count = 0;
  for (const Stroke& stroke : strokes) {
    heights.emplace_back(stroke.points[stroke.points.size() / 2].at.y, heights.size());
    count += stroke.points.size();
  }
  std::ranges::sort(heights);
  marks_.reserve(count);
  for (const auto& [height, number] : heights) {
    order_.push_back(number);
    firsts_[number] = marks_.size();
    const std::vector<StrokePoint>& points = strokes[number].points;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Point normal = across(unit(points[std::min(i + 1, points.size() - 1)].at - points[i > 0 ? i - 1 : 0].at));
      grid_.add(points[i].at);
      marks_.push_back({points[i].at, static_cast<float>(normal.x), static_cast<float>(normal.y), points[i].strength});
    }
  }
}

const LineIndex::Mark* LineIndex::match(Point at, Point normal, int best) const {
  const auto is_parallel = [&](int number) {
    return std::abs(dot(marks_[number].normal(), normal)) >= parallel_cosine;
  };
  if (best != PointGrid::none && !is_parallel(best)) {
    best = PointGrid::none;
    float least = INFINITY;
    grid_.for_each_within(same_place, at, [&](int number, float squared) {
      if (squared < least && is_parallel(number)) least = squared, best = number;
    });
  }
  return best != PointGrid::none ? &marks_[best] : nullptr;
}

}  // namespace limn::kernels
