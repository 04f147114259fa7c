// A distance transform gives each pixel its closest point of the contour, and the band covers the pixel as far as that
// point reaches. So the cost follows the contour's length and the band's area, whatever its width.
#include "kernels/lines/band.h"

#include <cmath>
#include <optional>
#include <tuple>

#include "kernels/filter/nearest_within.h"

namespace limn::kernels {
namespace {

/// A blurred edge is drawn as a smoothstep, which has its variance when it reaches this many sigmas each way.
constexpr float reach_of_blur = 2.24f;
/// Within this many pixels of the contour, the gaps between its points would show.
constexpr float close_by = 3;
/// Past this reach, the error of the nearest-seed search would show in the band's outer edge.
constexpr float wide_reach = 6;

/// Close to the contour its points stand for short tangents, so that thin bands do not scallop between them.
float distance_to(const ContourPoint& point, float dx, float dy, float pixel_size) {
  const float distance = std::sqrt(dx * dx + dy * dy);
  if (distance >= close_by * pixel_size) return distance;
  constexpr float half_diagonal = 0.7f;
  const float half_length = half_diagonal * std::min((close_by * pixel_size - distance) / 2, pixel_size);
  const float out = dx * point.normal_x + dy * point.normal_y;
  const float along = std::max(std::abs(dx * point.normal_y - dy * point.normal_x) - half_length, 0.0f);
  return std::sqrt(out * out + along * along);
}

/// How thick a pixel is on the way from the point to (dx, dy).
float pixel_thickness(const ContourPoint& point, float dx, float dy, float aspect) {
  if (aspect == 1) return 1;
  if (dx * dx + dy * dy < close_by * close_by) std::tie(dx, dy) = std::pair(point.normal_x, point.normal_y);
  return std::sqrt((aspect * aspect * dx * dx + dy * dy) / std::max(dx * dx + dy * dy, 1e-12f));
}

float band_share(const ContourPoint& point, float dx, float dy, float coverage, float aspect) {
  const float unit = pixel_thickness(point, dx, dy, aspect);
  const float distance = distance_to(point, dx, dy, std::max(aspect, 1.0f)) / unit, reach = point.reach / unit;
  // Inside, the band stays by the contour; it must not tint pixels that lack a little coverage.
  constexpr float deepest = 2.5f;
  const float filled =
      coverage < 0.5f ? reach + 0.5f - distance : std::min(reach + 0.5f + distance, deepest - distance);
  return std::clamp(std::min(filled, 1.0f) - coverage, 0.0f, reach);
}

/// The blurred, grown shape, less the blurred shape. It does not use the shape's own coverage, which is grainy.
float soft_share(const ContourPoint& point, float dx, float dy) {
  const double half_width = std::sqrt(0.25 + reach_of_blur * point.softness * reach_of_blur * point.softness);
  const Smoothstep edge{-half_width, half_width};
  const float outward = -std::copysign(distance_to(point, dx, dy, 1), dx * point.normal_x + dy * point.normal_y);
  return edge(point.reach - outward) - edge(-outward);
}

/// Around a sharp corner, the band is what lies within reach of both sides.
float mitred_share(const ContourPoint& point, int x, int y, float coverage, float aspect) {
  const Point from_apex{(x - point.mitre->apex.x) * aspect, y - point.mitre->apex.y};
  const auto within = [&](Point normal) { return std::clamp(point.reach + 0.5 - dot(from_apex, normal), 0.0, 1.0); };
  return static_cast<float>(within(point.mitre->first) * within(point.mitre->second)) - coverage;
}

/// At a wide band's outer edge, where the nearest-seed search is least exact, the points beside its answer get a say.
float outer_share(std::span<const ContourPoint> points, int seed, int x, int y, float aspect) {
  constexpr int beside = 12;
  const ContourPoint* best = &points[seed];
  double least = HUGE_VAL;
  for (int i = std::max(seed - beside, 0); i < std::min<std::ptrdiff_t>(seed + beside + 1, std::ssize(points)); ++i) {
    const double dx = (x - points[i].at.x) * aspect, dy = y - points[i].at.y, squared = dx * dx + dy * dy;
    if (squared < least) std::tie(least, best) = std::pair(squared, &points[i]);
  }
  const float unit =
      pixel_thickness(*best, static_cast<float>(x - best->at.x) * aspect, static_cast<float>(y - best->at.y), aspect);
  return std::clamp((best->reach - static_cast<float>(std::sqrt(least))) / unit + 0.5f, 0.0f, 1.0f);
}

/// Makes one row of a band, a run at a time.
struct BandRow {
  std::span<const ContourPoint> points;
  float aspect;
  int y, x0;
  const float* coverage;  ///< From x0. Null where the normals tell the sides apart.
  BandPixel* end;

  /// Most runs are a pixel or two long, and lie wholly under the object, in the band, or beyond it.
  void add(const NearestRun& run, int index) {
    int x = run.x0;
    while (coverage != nullptr && x < run.x1 && coverage[x - x0] >= 1) ++x;
    if (x == run.x1) return;
    const ContourPoint& point = points[index];
    const auto dy = static_cast<float>(y - point.at.y);
    const float pixel_size = std::max(aspect, 1.0f),
                inner = point.reach >= pixel_size && point.softness == 0 ? point.reach - pixel_size / 2 : 0;
    const auto is_solid = [&](int at) { return across(point, at) * across(point, at) + dy * dy < inner * inner; };
    if (coverage != nullptr && is_solid(x) && is_solid(run.x1 - 1)) {
      BandPixel* next = end;
      for (; x < run.x1 && coverage[x - x0] == 0; ++x) *next++ = {x, index, 1, 0};
      end = next;
    }
    if (x < run.x1)
      add_one_by_one(x, run.x1, index, inner, point.farthest() + pixel_size + reach_of_blur * point.softness);
  }

  void add_one_by_one(int first, int last, int index, float inner, float outer) {
    const ContourPoint& point = points[index];
    const auto dy = static_cast<float>(y - point.at.y);
    if (std::abs(dy) > outer) return;
    if (constexpr int worth_a_root = 4; last - first > worth_a_root) {
      const double half_chord = std::sqrt(outer * outer - dy * dy) / aspect, from = first, to = last;
      first = static_cast<int>(std::clamp(point.at.x - half_chord, from, to));
      last = static_cast<int>(std::clamp(point.at.x + half_chord + 1, from, to));
    }
    for (int x = first; x < last; ++x) {
      const float dx = across(point, x), squared = dx * dx + dy * dy;
      const float covered = coverage != nullptr ? coverage[x - x0] : inner_share(point, dx, dy);
      if (covered >= 1 || squared > outer * outer) continue;
      const float amount = covered == 0 && squared < inner * inner ? 1 : edge_share(index, x, dx, dy, covered);
      if (amount > 0) *end++ = {x, index, amount, coverage != nullptr ? covered : 0};
    }
  }

  float across(const ContourPoint& point, int x) const { return static_cast<float>(x - point.at.x) * aspect; }

  float edge_share(int index, int x, float dx, float dy, float covered) const {
    if (points[index].softness > 0) return std::min(soft_share(points[index], dx, dy), 1 - covered);
    if (points[index].mitre && covered < 0.5f) return mitred_share(points[index], x, y, covered, aspect);
    if (covered == 0 && points[index].reach > wide_reach) return outer_share(points, index, x, y, aspect);
    return band_share(points[index], dx, dy, covered, aspect);
  }

  float inner_share(const ContourPoint& point, float dx, float dy) const {
    const float inward = dx * point.normal_x + dy * point.normal_y;
    return std::clamp(0.5f + inward / pixel_thickness(point, 0, 0, aspect), 0.0f, 1.0f);
  }
};

Box pixel_of(const ContourPoint& point) { return {point.pixel_x, point.pixel_y, point.pixel_x + 1, point.pixel_y + 1}; }

std::span<const ContourPoint> points_in_rows(std::span<const ContourPoint> points, int y0, int y1) {
  const auto from = [&](int y) {
    return std::partition_point(points.begin(), points.end(),
                                [y](const ContourPoint& point) { return point.pixel_y < y; });
  };
  return {from(y0), from(std::max(y0, y1))};
}

}  // namespace

ContourBand::ContourBand(std::span<const ContourPoint> points, const Coverage* shapes, std::uint32_t id,
                         const Box& limits, double aspect)
    : points_(points), shapes_(shapes), id_(id), limits_(limits), aspect_(static_cast<float>(aspect)) {
  assert(std::ranges::is_sorted(points, {}, &ContourPoint::pixel_y));
  Box pixels;
  for (const ContourPoint& point : points) {
    farthest_ = std::max(farthest_, point.farthest() + reach_of_blur * point.softness);
    pixels = unite(pixels, pixel_of(point));
  }
  farthest_ = std::max(farthest_ + std::max(aspect_, 1.0f) / 2, close_by * std::max(aspect_, 1.0f));
  // A point is up to a pixel from its own.
  const auto margin = [](float length, int most) { return static_cast<int>(std::min<float>(length, most)) + 2; };
  across_ = margin(farthest_ / aspect_, limits.width()), down_ = margin(farthest_, limits.height());
  bounds_ = reach_of(pixels);
}

Box ContourBand::reach_of(const Box& pixels) const {
  return pixels.empty() ? Box() : intersect(pixels.grown(across_, down_), limits_);
}

std::vector<ContourBand::Piece> ContourBand::pieces(int y0, int y1) const {
  const Box rows = intersect(bounds_, {bounds_.x0, y0, bounds_.x1, y1});
  if (rows.empty()) return {};
  const std::span<const ContourPoint> near = points_in_rows(points_, y0 - down_, y1 + down_);
  const int cell = 4 * across_;  // A narrower gap saves nothing.
  const auto cell_of = [&](const ContourPoint& point) { return (rows.clamp_x(point.pixel_x) - rows.x0) / cell; };
  std::vector<Box> cells(rows.width() / cell + 1);
  for (const ContourPoint& point : near) cells[cell_of(point)] = unite(cells[cell_of(point)], pixel_of(point));
  for (Box& pixels : cells) pixels = intersect(reach_of(pixels), rows);
  std::vector<Piece> all;
  for (const Box& box : side_by_side(std::move(cells))) all.push_back({box});
  for (Piece& piece : all) piece.points.reserve(near.size() / all.size() + 1);
  for (const ContourPoint& point : all.empty() ? near.first(0) : near) {
    const auto own = std::partition_point(all.begin(), all.end() - 1,
                                          [&](const Piece& piece) { return piece.box.x1 <= point.pixel_x; });
    own->points.push_back(static_cast<int>(&point - points_.data()));
  }
  return all;
}

void ContourBand::for_each_row(const Piece& piece, const Box& region,
                               const std::function<void(int, std::span<const BandPixel>)>& body) const {
  assert(!region.empty() && intersect(region, piece.box) == region);
  std::vector<Point> seeds(piece.points.size());
  std::ranges::transform(piece.points, seeds.begin(), [&](int number) { return points_[number].at; });
  std::vector<float> coverage(region.width());
  std::vector<BandPixel> pixels(region.width());
  for_each_nearest_within(seeds, region, aspect_, farthest_, [&](int y, std::span<const NearestRun> runs) {
    if (shapes_ != nullptr) shapes_->copy_row(id_, region.x0, region.x1, y, coverage.data());
    BandRow row{points_, aspect_, y, region.x0, shapes_ != nullptr ? coverage.data() : nullptr, pixels.data()};
    for (const NearestRun& run : runs) row.add(run, piece.points[run.seed]);
    body(y, {pixels.data(), row.end});
  });
}

std::vector<Box> side_by_side(std::vector<Box> boxes) {
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
  std::ranges::sort(boxes, {}, &Box::x0);
  std::vector<Box> united;
  for (const Box& box : boxes) {
    if (united.empty() || united.back().x1 <= box.x0) united.push_back(box);
    united.back() = unite(united.back(), box);
  }
  return united;
}

}  // namespace limn::kernels
