// The lower envelope of parabolas, from Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions"
// (2012). Seeds are few, so their sorted columns take the place of the paper's first pass.
#include "kernels/filter/nearest.h"

#include <cmath>
#include <limits>

#include "kernels/filter/nearest_within.h"
#include "kernels/image/counting_sort.h"
#include "kernels/image/parallel.h"
#include "kernels/image/search.h"

namespace limn::kernels {
namespace {

using RowBody = std::function<void(int, std::span<const NearestRun>)>;

/// Fewer rows do not repay the search for their seeds, and more have too many of their own.
constexpr int strip_rows = 24;

struct Seed {
  Point at;  ///< x is from the region's left edge, to keep its square small.
  int column, index;
};

/// Half a pixel wide, so that a column's seed nearest in y is all but its nearest.
struct Column {
  const Seed *nearest, *last;
};

struct Parabola {
  double x, height;  ///< Height at x = 0.
  double from;       ///< Where it becomes the lowest.
  int seed;
};

std::vector<Column> columns_at(const std::vector<Seed>& seeds, int y) {
  std::vector<Column> columns;
  columns.reserve(seeds.size());
  for (const Seed& seed : seeds) {
    if (columns.empty() || columns.back().last->column != seed.column) columns.push_back({&seed, &seed});
    columns.back().last = &seed;
    if (seed.at.y <= y) columns.back().nearest = &seed;
  }
  return columns;
}

struct Metric {
  double row_height = 1;  ///< In pixel widths.
  double limit = std::numeric_limits<double>::max();
};

/// `envelope` has room for a parabola a column. Returns its end.
Parabola* build_envelope(std::span<Column> columns, double y, const Metric& metric, Parabola* envelope) {
  Parabola* end = envelope;
  for (Column& column : columns) {
    while (column.nearest != column.last && column.nearest[0].at.y + column.nearest[1].at.y <= 2 * y) ++column.nearest;
    const Seed& seed = *column.nearest;
    if (std::abs(seed.at.y - y) > metric.limit) continue;
    const double x = seed.at.x, dy = (seed.at.y - y) * metric.row_height, height = x * x + dy * dy;
    while (end - envelope > 1 && height - end[-1].height <= 2 * end[-1].from * (x - end[-1].x)) --end;
    const double from =
        end == envelope ? std::numeric_limits<double>::lowest() : (height - end[-1].height) / (2 * (x - end[-1].x));
    *end++ = {x, height, from, seed.index};
  }
  return end;
}

std::vector<Seed> sorted_by_column(std::span<const Point> seeds, const Box& region) {
  std::vector<Seed> sorted;
  sorted.reserve(seeds.size());
  for (const Point& seed : seeds) {
    const double x = seed.x - region.x0;
    sorted.push_back({{x, seed.y}, static_cast<int>(std::floor(2 * x + 0.5)), static_cast<int>(sorted.size())});
  }
  sort_by_number(sorted, [](const Seed& seed) { return seed.column; });
  for (auto first = sorted.begin(), last = first; first != sorted.end(); first = last) {
    last = std::find_if(first, sorted.end(), [&](const Seed& seed) { return seed.column != first->column; });
    const auto is_above = [](const Seed& a, const Seed& b) { return a.at.y < b.at.y; };
    if (!std::is_sorted(first, last, is_above)) std::stable_sort(first, last, is_above);
  }
  return sorted;
}

void sweep_rows(const std::vector<Seed>& sorted, const Box& rows, const Metric& metric, const RowBody& body) {
  std::vector<Column> columns = columns_at(sorted, rows.y0);
  std::vector<Parabola> envelope(columns.size());
  std::vector<NearestRun> runs(columns.size());
  const double width = rows.width();
  for (int y = rows.y0; y < rows.y1; ++y) {
    const Parabola* end = build_envelope(columns, y, metric, envelope.data());
    std::size_t count = 0;
    int x = rows.x0;
    for (const Parabola* lowest = envelope.data(); lowest != end; ++lowest) {
      const int next =
          lowest + 1 == end ? rows.x1 : rows.x0 + static_cast<int>(std::clamp(lowest[1].from + 1, 0.0, width));
      runs[count] = {x, next, lowest->seed};
      count += next > x ? 1 : 0;
      x = std::max(x, next);
    }
    if (count > 0) body(y, {runs.data(), count});
  }
}

/// The seeds that are nearest to anything in the rows. What is nearest to a seed is convex, so one that lies outside
/// the rows must be nearest to some point of the first or the last.
std::vector<Seed> contenders(const std::vector<Seed>& sorted, const Box& rows, const Metric& metric) {
  std::vector<char> reaches_in(sorted.size());
  std::vector<Column> columns = columns_at(sorted, rows.y0);
  std::vector<Parabola> envelope(columns.size());
  for (const int y : {rows.y0, rows.y1 - 1}) {
    for (const Parabola& lowest : std::span(envelope.data(), build_envelope(columns, y, metric, envelope.data())))
      reaches_in[lowest.seed] = 1;
  }
  std::vector<Seed> kept;
  for (const Seed& seed : sorted) {
    if (reaches_in[seed.index] != 0 || (seed.at.y >= rows.y0 - 1 && seed.at.y <= rows.y1)) kept.push_back(seed);
  }
  return kept;
}

void sweep(const std::vector<Seed>& sorted, const Box& rows, const Metric& metric, const RowBody& body) {
  sweep_rows(contenders(sorted, rows, metric), rows, metric, body);
}

/// The pixels of the box that are outside the hole, and beside it.
std::vector<Point> shore_of(const View& hole, const Box& box) {
  const Box around = intersect(hole.box.grown(1), box);
  View unbounded = hole;
  unbounded.limits = around.grown(1);
  const Plane padded(unbounded.limits, unbounded);
  const std::ptrdiff_t stride = padded.stride();
  return collect_rows<Point>(around, [&](int y, auto& found) {
    const float* row = padded.at(around.x0, y);
    for_each_change({row - 1, row + 1, row - stride, row + stride}, row, around.width(), [&](int i) {
      if (row[i] == 0 && (row[i - 1] != 0 || row[i + 1] != 0 || row[i - stride] != 0 || row[i + stride] != 0))
        found.push_back({1.0 * around.x0 + i, 1.0 * y});
    });
  });
}

}  // namespace

void for_each_nearest(std::span<const Point> seeds, const Box& region, const RowBody& body) {
  if (seeds.empty() || region.empty()) return;
  const std::vector<Seed> sorted = sorted_by_column(seeds, region);
  parallel_ranges(0, (region.height() + strip_rows - 1) / strip_rows, 1, [&](int first, int last) {
    for (int y = region.y0 + first * strip_rows; y < region.y0 + last * strip_rows; y += strip_rows)
      sweep(sorted, {region.x0, y, region.x1, std::min(y + strip_rows, region.y1)}, {}, body);
  });
}

void for_each_nearest_within(std::span<const Point> seeds, const Box& region, double aspect, double limit,
                             const RowBody& body) {
  assert(aspect > 0 && limit >= 0);
  const Metric metric{1 / aspect, limit};
  const std::vector<Seed> sorted = sorted_by_column(seeds, region);
  if (limit >= strip_rows) return sweep(sorted, region, metric, body);
  std::vector<Seed> near;  // Within so short a limit all contend, and fewer rows have fewer.
  near.reserve(sorted.size());
  for (int y = region.y0, rows = 2 * static_cast<int>(limit) + 2; y < region.y1; y += rows) {
    near.clear();
    std::ranges::copy_if(sorted, std::back_inserter(near),
                         [&](const Seed& seed) { return y - seed.at.y <= limit && seed.at.y - (y + rows) <= limit; });
    sweep_rows(near, {region.x0, y, region.x1, std::min(y + rows, region.y1)}, metric, body);
  }
}

void fill_from_nearest(std::span<Plane> planes, const View& hole) {
  const Box& box = planes.front().box();
  const View inside = hole.cropped(box);
  if (inside.box.empty()) return;
  const std::vector<Point> shore = shore_of(inside, box);
  for_each_nearest(shore, inside.box, [&](int y, std::span<const NearestRun> runs) {
    for (const NearestRun& run : runs) {
      const Point& from = shore[run.seed];
      for (int x = run.x0; x < run.x1; ++x) {
        if (*inside.at(x, y) == 0) continue;
        for (Plane& plane : planes) *plane.at(x, y) = *plane.at(static_cast<int>(from.x), static_cast<int>(from.y));
      }
    }
  });
}

}  // namespace limn::kernels
