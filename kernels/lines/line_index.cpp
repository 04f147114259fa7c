#include "kernels/lines/line_index.h"

#include <bit>
#include <numeric>

namespace limn::kernels {

Pixel LineIndex::cell_of(Point at) const {
  constexpr int cell_size = 2;
  return {static_cast<int>(std::clamp<double>(at.x - frame_.x0, 0, frame_.width())) / cell_size,
          static_cast<int>(std::clamp<double>(at.y - frame_.y0, 0, frame_.height())) / cell_size};
}

LineIndex::LineIndex(const Strokes& strokes, const Box& frame) : frame_(frame), firsts_(strokes.size()) {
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
    const Stroke& stroke = strokes[number];
    for (int i = 0; i < stroke.size(); ++i)
      marks_.push_back({stroke[i].at, across(stroke.direction(i, 1)), stroke[i].strength, stroke[i].depth});
  }
  fill_cells();
}

void LineIndex::fill_cells() {
  const Pixel corner = cell_of(centre_of({frame_.x1, frame_.y1}));
  columns_ = corner.x + 1;
  cell_starts_.resize(number_of(corner) + 2);
  const auto for_each_cell = [&](const Mark& mark, auto visit) {
    const Point reach{same_place, same_place};
    const Pixel first = cell_of(mark.at - reach), last = cell_of(mark.at + reach);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) visit(cell_starts_[number_of({x, y})]);
    }
  };
  for (const Mark& mark : marks_) for_each_cell(mark, [](int& size) { ++size; });
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  cell_marks_.resize(cell_starts_.back());
  for (int i = 0; i < std::ssize(marks_); ++i) for_each_cell(marks_[i], [&](int& end) { cell_marks_[--end] = i; });
}

std::span<const int> LineIndex::near(Point at) const {
  const int cell = number_of(cell_of(at));
  const std::span numbers(cell_marks_.data() + cell_starts_[cell], cell_marks_.data() + cell_starts_[cell + 1]);
  __builtin_prefetch(numbers.data());
  return numbers;
}

const LineIndex::Mark* LineIndex::match(std::span<const int> near, Point at, Offset normal) const {
  // Whether a mark crosses, its distance and its number, as one integer, so that the least is found without a branch.
  const auto key = [](bool crosses, float squared, std::uint32_t number) {
    return std::uint64_t{crosses} << 63 | std::uint64_t{std::bit_cast<std::uint32_t>(squared)} << 32 | number;
  };
  const std::uint64_t none = key(false, same_place * same_place, UINT32_MAX);
  std::uint64_t least = none;
  for (const int number : near) {
    const Mark& mark = marks_[number];
    const Point way = mark.at - at;
    const bool crosses = std::abs(mark.normal.x * normal.x + mark.normal.y * normal.y) < float{parallel_cosine};
    least = std::min(least, key(crosses, static_cast<float>(dot(way, way)), number));
  }
  return least != none ? &marks_[static_cast<std::uint32_t>(least)] : nullptr;
}

}  // namespace limn::kernels
