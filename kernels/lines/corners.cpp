// A point is a corner where the line turns between an arm on each side of it, and both arms are straight by comparison.
// On a curve the arms bend as much as what lies between them. Long arms are tried first, as they give the best
// directions, and then short ones, for the steps of pixel art.
#include "kernels/lines/corners.h"

#include <functional>

namespace limn::kernels {
namespace {

/// An arm starts `gap` points from the corner, and has two halves of `half` points.
struct Arms {
  int gap, half;
  double least_turn;  ///< As the distance between two unit vectors, which is about their angle.
};

struct CornerTrial {
  Corner corner;
  double turn = 0;  ///< 0 if it is no corner.
};

CornerTrial try_corner(std::span<const Point> points, int i, const Arms& arms) {
  const auto count = static_cast<int>(points.size());
  const auto at = [&](int by) { return points[(i + by + count) % count]; };
  const int near = arms.gap, middle = near + arms.half, far = middle + arms.half;
  const Point in = unit(at(-near) - at(-far)), out = unit(at(far) - at(near));
  const double turn = length(out - in), sine = dot(across(in), out);
  if (turn < arms.least_turn || std::abs(sine) < 0.1) return {};
  const auto bend = [&](int side) {
    return length(unit(at(side * far) - at(side * middle)) - unit(at(side * middle) - at(side * near)));
  };
  const double bent = std::max(bend(-1), bend(1));
  if (bent > 0.7 * turn * arms.half / (2 * middle)) return {};
  const Point apex = at(-near) + in * (dot(across(at(near) - at(-near)), out) / sine);
  if (length(apex - at(0)) > near + 1) return {};
  return {{i - near, i, i + near, apex, in, out}, turn - bent - 0.02 * length(apex - at(0))};
}

}  // namespace

std::vector<Corner> find_corners(std::span<const Point> points, bool closed) {
  const auto count = static_cast<int>(points.size());
  std::vector<Corner> corners;
  std::vector<bool> taken(count);
  for (const Arms& arms : {Arms{3, 3, 0.6}, Arms{1, 1, 1.1}}) {
    const int reach = arms.gap + 2 * arms.half, margin = closed ? 0 : reach;
    if (count <= 2 * reach) continue;
    std::vector<CornerTrial> trials;
    for (int i = margin; i < count - margin; ++i) {
      if (const CornerTrial trial = try_corner(points, i, arms); trial.turn > 0) trials.push_back(trial);
    }
    std::ranges::stable_sort(trials, std::greater(), &CornerTrial::turn);
    for (const auto& [corner, turn] : trials) {
      bool is_free = true;
      for (int i = corner.first; i <= corner.last; ++i) is_free = is_free && !taken[(i + count) % count];
      if (!is_free) continue;
      for (int i = corner.first; i <= corner.last; ++i) taken[(i + count) % count] = true;
      corners.push_back(corner);
    }
  }
  std::ranges::sort(corners, {}, &Corner::index);
  return corners;
}

}  // namespace limn::kernels
