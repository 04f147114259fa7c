// After Grabli, Durand and Sillion, "Density Measure for Line-Drawing Simplification" (2004). A line's density is the
// length of line around it, under a Gaussian, counting only lines that matter at least as much. So the contour of
// something large keeps its width among grass, while the blades share out what ink is left. Nothing depends on the
// order of the lines, which would change from frame to frame.
#include "kernels/lines/crowding.h"

#include <numbers>

#include "kernels/reading/cell_map.h"

namespace limn::kernels {
namespace {

/// The density of one straight line, on itself, under a Gaussian of sigma 1.
constexpr float lone_density = 0.4f;

/// The length of line for each pixel around, in which point i of line k counts by weight(k, i).
CellMap density_of(const Strokes& lines, const Box& frame, double sigma, auto weight) {
  const int cell = std::max(static_cast<int>(sigma / 2), 1);
  CellMap lengths(frame, cell);
  for (int k = 0; k < std::ssize(lines); ++k) {
    for (int i = 0; i < lines[k].size(); ++i) {
      if (const float counts = weight(k, i) * lines[k][i].strength; counts > 0)
        lengths.cell(lines[k][i].at) += static_cast<float>(lines[k].spacing(i) / (cell * cell)) * counts;
    }
  }
  return lengths.blurred(sigma);
}

/// 1 for the edge of something, and 0 for a mark on a surface.
float edgeness(const StrokePoint& point) { return point.front_id != point.behind_id ? 1 : std::min(point.lead, 1.0f); }

/// The contours as marks on pixels, which say in which of eight directions they face.
class Contours {
 public:
  Contours(const Strokes& lines, const Box& frame) : frame_(frame), facings_(frame.area()) {
    for (const Stroke& line : lines) {
      for (int i = 0; i < line.size(); ++i) {
        if (edgeness(line[i]) == 1) facings_[index_of(line[i].at)] |= directions_near(line.outward(i), 0.9);
      }
    }
  }

  /// How far it is from the point, through the thing in front, to a contour that faces the other way.
  float thickness(Point from, Point way, float most) const {
    const unsigned opposite = directions_near(way, 0.5);
    const Point aside = across(way) * 0.5;  // Two rays, lest one slip between two marks that touch at a corner.
    for (int steps = 0; steps < most; ++steps) {
      if (((facings_[index_of(from + way * steps - aside)] | facings_[index_of(from + way * steps + aside)]) &
           opposite) != 0)
        return static_cast<float>(std::max(steps, 1));
    }
    return most;
  }

 private:
  /// A bit for each direction whose cosine with the way is at least that.
  static std::uint8_t directions_near(Point way, double cosine) {
    const double rising = (way.x + way.y) * std::numbers::sqrt2 / 2,
                 falling = (way.x - way.y) * std::numbers::sqrt2 / 2;
    unsigned bits = 0;
    for (const double along : {way.x, rising, way.y, falling})
      bits = bits << 2 | (along >= cosine ? 1 : -along >= cosine ? 2 : 0);
    return static_cast<std::uint8_t>(bits);
  }

  std::size_t index_of(Point at) const {
    const Pixel pixel = pixel_at(at, frame_);
    return static_cast<std::size_t>(pixel.y - frame_.y0) * frame_.width() + (pixel.x - frame_.x0);
  }

  Box frame_;
  std::vector<std::uint8_t> facings_;
};

struct Weights {
  std::vector<float> thickness;   ///< Of the thing that each point is the edge of.
  std::vector<float> importance;  ///< From 0 to 1.
};

Weights weigh(const Stroke& line, const Contours& contours, double radius) {
  constexpr float of_a_mark = 0.5f;  // How much a line matters that is on a surface, and no edge of one.
  const auto most = static_cast<float>(2 * radius);
  // At a blade's tip the way through it is long, so the mean is the harmonic one, which the thin stretches decide.
  std::vector<float> thinness(line.size());
  for (int i = 0; i < line.size(); ++i) {
    const float through = line[i].half_thickness > 0 ? 1 : contours.thickness(line[i].at, line.outward(i) * -1, most);
    thinness[i] = 1 / through;
  }
  average_along(thinness, static_cast<int>(radius), line.closed);
  const auto extent = static_cast<float>(line.extent());
  const float is_long = Smoothstep{0, 6 * radius}(extent);
  std::vector<float> thickness(line.size()), importance(line.size());
  for (int i = 0; i < line.size(); ++i) {
    const StrokePoint& point = line[i];
    thickness[i] = std::min({1 / thinness[i], most, line.closed ? extent / 4 : most});
    // A border between two objects is short only because others cut it.
    const float as_line = point.front_id != point.behind_id ? 1 : is_long * std::lerp(of_a_mark, 1.0f, edgeness(point));
    importance[i] = as_line * thickness[i] / most;
  }
  average_along(importance, static_cast<int>(radius), line.closed);
  return {std::move(thickness), std::move(importance)};
}

}  // namespace

void limit_widths(Strokes& lines, const Box& frame, double radius) {
  constexpr int ranks = 4;
  constexpr float share_of_thing = 0.25f;  // Of its thickness. Half of a line lies on the thing, from each side.
  constexpr float most_ink = 0.1f;         // Of a neighbourhood, beyond the free lines.
  constexpr float free_lines = 1.2f;
  const Contours contours(lines, frame);
  std::vector<Weights> weights(lines.size());
  for_each_stroke(lines, [&](const Stroke& line, int k) { weights[k] = weigh(line, contours, radius); });

  std::array<CellMap, ranks> densities;  // Of the lines from each rank up.
  for_each_index(ranks, 1, [&](int rank) {
    densities[rank] = density_of(lines, frame, radius, [&](int k, int i) {
      return std::clamp(weights[k].importance[i] * (ranks - 1) + 1 - static_cast<float>(rank), 0.0f, 1.0f);
    });
  });
  for_each_stroke(lines, [&](Stroke& line, int k) {
    for (int i = 0; i < line.size(); ++i) {
      const float place = std::max(weights[k].importance[i], 0.0f) * (ranks - 1);
      const int rank = std::min(static_cast<int>(place), ranks - 2);
      const float density = std::lerp(densities[rank].at(line[i].at), densities[rank + 1].at(line[i].at),
                                      place - static_cast<float>(rank));
      const float crowd = density - free_lines * lone_density / static_cast<float>(radius);
      // The thickness was looked for only so far, and a thing that is thicker can take any line.
      const float seen = weights[k].thickness[i] / static_cast<float>(2 * radius);
      const float by_thing = share_of_thing * weights[k].thickness[i] / std::max(1 - seen * seen, 0.0f);
      line.points[i].max_width = std::min(by_thing, crowd > 0 ? most_ink / crowd : INFINITY);
    }
  });
}

void fade_finer_than(const Detail& detail, Strokes& strokes, const Box& frame) {
  constexpr Smoothstep crowded{1.5 * lone_density, 2.5 * lone_density};  // Lines in one size.
  const Plane zone = detail.zone(frame);
  const CellMap density = density_of(strokes, frame, detail.size, [](int, int) { return 1.0f; });
  for_each_stroke(strokes, [&](Stroke& stroke) {
    for (StrokePoint& point : stroke.points)
      point.strength *= 1 - value_between(zone, point.at) * crowded(density.at(point.at) * detail.size);
  });
}

}  // namespace limn::kernels
