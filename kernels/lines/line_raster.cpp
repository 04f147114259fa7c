// Each piece of a line is a capsule, whose coverage comes from the distance to its axis. Pieces are sorted into strips
// of rows, and a pixel keeps the most that any piece gives it.
#include "kernels/lines/line_raster.h"

#include <cmath>

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lines/line_raster.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

#ifndef LIMN_KERNELS_LINES_LINE_RASTER_SHARED
#define LIMN_KERNELS_LINES_LINE_RASTER_SHARED
namespace limn::kernels {
namespace {

/// Rows are drawn in strips of square tiles. A wide line skips the tiles that are already full, so that its cost
/// follows its edges and not its area.
constexpr int tile_size = 16;
/// Every instruction set draws whole groups of this many columns, and so the same pixels.
constexpr int column_group = 8;

/// Across a line's edge, coverage is 1/2 + t (1/2 + ease (1 - t^2)), where t goes from -1 to 1 over twice `half_width`.
/// A sharp edge is a ramp of one pixel, and a soft one is a smooth step with the variance of the pixel and the blur.
struct Profile {
  float half_width, ease;

  Profile(float softness, float pixel) : half_width(pixel / 2), ease(std::min(softness / 2, 0.25f)) {
    if (softness > 0) half_width = std::sqrt((pixel * pixel / 12 + softness * softness) / (1.0f / 3 - ease * 8 / 15));
  }
};

/// The straight line between two points, in pixel heights from the first.
struct Piece {
  const PenPoint &from, &to;
  float aspect;
  float dx = static_cast<float>(to.at.x - from.at.x) * aspect, dy = static_cast<float>(to.at.y - from.at.y);
  float per_square = 1 / std::max(dx * dx + dy * dy, 1e-12f);
  /// A pixel's size across the line.
  float pixel = aspect == 1 || dy == 0 ? 1 : std::sqrt((dy * dy * aspect * aspect + dx * dx) / (dx * dx + dy * dy));
  Profile first{from.softness, pixel}, last{to.softness, pixel};
  /// There is no ink beyond the one, and nothing but ink within the other.
  float reach = std::max(from.radius, to.radius) + std::max(first.half_width, last.half_width);
  float core = std::min(from.radius, to.radius) - std::max(first.half_width, last.half_width);

  float squared_distance(double x, double y) const {
    const float u = static_cast<float>(x - from.at.x) * aspect, v = static_cast<float>(y - from.at.y);
    const float along = std::clamp((u * dx + v * dy) * per_square, 0.0f, 1.0f);
    return (u - along * dx) * (u - along * dx) + (v - along * dy) * (v - along * dy);
  }

  Box bounds(const Box& limits) const {
    const auto span = [](double a, double b, double margin, double low, double high) {
      const auto after = [&](double edge) { return static_cast<int>(std::clamp(edge + 1 - low, 0.0, high - low)); };
      return std::pair{after(std::min(a, b) - margin), after(std::max(a, b) + margin)};
    };
    const auto [x0, x1] = span(from.at.x, to.at.x, reach / aspect, limits.x0, limits.x1);
    const auto [y0, y1] = span(from.at.y, to.at.y, reach, limits.y0, limits.y1);
    return {limits.x0 + x0, limits.y0 + y0, limits.x0 + x1, limits.y0 + y1};
  }
};

/// One row of tiles while it is drawn.
struct TileRow {
  Box box;      ///< The rows that are wanted.
  int top = 0;  ///< Of the tiles.
  bool colored;
  Plane rows;               ///< Alpha, and then premultiplied colour.
  std::vector<float> full;  ///< For each tile, an alpha that all of it has reached.

  float* row(int channel, int y) { return rows.row(channel * tile_size + y - top); }
};

/// From a tile's centre to a little past its farthest pixel.
float tile_radius(float aspect) { return std::sqrt(1 + aspect * aspect) * tile_size / 2; }

}  // namespace
}  // namespace limn::kernels
#endif

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

/// Whole groups of columns may run past the box: the piece adds nothing there, and rows have slack.
HWY_INLINE void draw_pixels(const Piece& piece, const Box& box, TileRow& strip) {
  const hn::CappedTag<float, column_group> d;
  const auto all = [&](double value) HWY_ATTR { return hn::Set(d, static_cast<float>(value)); };
  const auto one = all(1), half = all(0.5), dx = all(piece.dx), dy = all(piece.dy);
  const auto left = all(strip.box.x0 - piece.from.at.x), first_slope = all(1 / piece.first.half_width),
             last_slope = all(1 / piece.last.half_width);
  const int end = (box.x1 - strip.box.x0 + column_group - 1) & -column_group;
  for (int x = (box.x0 - strip.box.x0) & -column_group; x < end; x += static_cast<int>(hn::Lanes(d))) {
    const auto u = (left + hn::Iota(d, static_cast<float>(x))) * all(piece.aspect);
    for (int y = box.y0; y < box.y1; ++y) {
      const auto v = all(y - piece.from.at.y);
      const auto along = saturate(d, (u * dx + v * dy) * all(piece.per_square));
      const auto off_x = u - along * dx, off_y = v - along * dy;
      const auto distance = hn::Sqrt(off_x * off_x + off_y * off_y);
      const auto radius = mix(all(piece.from.radius), all(piece.to.radius), along);
      const auto slope = mix(first_slope, last_slope, along);
      const auto ease = mix(all(piece.first.ease), all(piece.last.ease), along);
      const auto edge = [&](auto offset) HWY_ATTR {
        const auto t = hn::Min(hn::Max(offset * slope, all(-1)), one);
        return t * (half + ease * (one - t * t));
      };
      const auto alpha = (edge(radius - distance) + edge(radius + distance)) *
                         mix(all(piece.from.opacity), all(piece.to.opacity), along);
      const auto before = hn::LoadU(d, strip.row(0, y) + x), after = hn::Max(alpha, before);
      hn::StoreU(after, d, strip.row(0, y) + x);
      for (int c = 0; c < 3 && strip.colored; ++c) {
        const auto color = mix(all(piece.from.color[c]), all(piece.to.color[c]), along);
        float* sum = strip.row(c + 1, y) + x;
        hn::StoreU(hn::LoadU(d, sum) + color * (after - before), d, sum);
      }
    }
  }
}

/// With `fills_only`, it draws just the tiles that it fills.
void draw_piece(const Piece& piece, bool fills_only, TileRow& strip) {
  const Box box = piece.bounds(strip.box);
  if (box.empty()) return;
  if (box.width() <= tile_size && !fills_only) return draw_pixels(piece, box, strip);
  const float margin = tile_radius(piece.aspect), inner = piece.core - margin, outer = piece.reach + margin;
  constexpr double centre = (tile_size - 1) / 2.0;
  for (int tile = (box.x0 - strip.box.x0) / tile_size; strip.box.x0 + tile * tile_size < box.x1; ++tile) {
    if (strip.full[tile] >= std::max(piece.from.opacity, piece.to.opacity)) continue;
    const int x = strip.box.x0 + tile * tile_size;
    const float square = piece.squared_distance(x + centre, strip.top + centre);
    const bool fills = inner > 0 && square < inner * inner;
    if (square > outer * outer || (fills_only && !fills)) continue;
    draw_pixels(piece, {std::max(x, box.x0), box.y0, std::min(x + tile_size, box.x1), box.y1}, strip);
    if (fills) strip.full[tile] = std::max(strip.full[tile], std::min(piece.from.opacity, piece.to.opacity));
  }
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {
namespace {

HWY_EXPORT(draw_piece);

/// Joining the pieces of a line saves time once it reaches this far from its centre.
constexpr float reach_worth_simplifying = 6;
constexpr double unseen_move = 0.01;
/// A longer piece would cross tiles that its bounds hold in vain.
constexpr int longest_piece = 32;

float widest_reach(const PenLine& line) {
  float widest = 0;
  for (const PenPoint& point : line.points) widest = std::max(widest, point.radius + 2 * point.softness);
  return widest;
}

std::optional<LineRaster::Color> only_color(const std::vector<PenLine>& lines) {
  const LineRaster::Color color = lines.empty() ? LineRaster::Color{} : lines[0].points[0].color;
  for (const PenLine& line : lines) {
    if (std::ranges::any_of(line.points, [&](const PenPoint& point) { return point.color != color; }))
      return std::nullopt;
  }
  return color;
}

/// A line's way through one strip.
struct Passage {
  int strip;
  LineRaster::Pieces pieces;
  Box box{};
  bool is_wide = false;
};

void add_passages(const std::vector<PenPoint>& points, int line, const Box& limits, float aspect,
                  std::vector<Passage>& found) {
  thread_local std::vector<std::size_t> latest;  // For each strip, where in `found` its last passage may be.
  latest.resize(limits.height() / tile_size + 1);
  for (int i = 0; i + 1 < std::ssize(points); ++i) {
    const Piece piece{points[i], points[i + 1], aspect};
    const Box box = std::max(piece.from.radius, piece.to.radius) > 0 ? piece.bounds(limits) : Box();
    for (int strip = (box.y0 - limits.y0) / tile_size; !box.empty() && limits.y0 + strip * tile_size < box.y1;
         ++strip) {
      std::size_t& k = latest[strip];
      if (k >= found.size() || found[k].strip != strip || found[k].pieces.line != line || found[k].pieces.end != i) {
        k = found.size();
        found.push_back({strip, {line, i, i}});
      }
      ++found[k].pieces.end;
      found[k].box = unite(found[k].box, box);
      found[k].is_wide |= piece.core > tile_radius(aspect);
    }
  }
}

void hand_over(TileRow& strip, const LineRaster::RowTaker& take) {
  for (int y = strip.box.y0; y < strip.box.y1; ++y) {
    std::array<const float*, 3> color{};
    for (int c = 0; c < 3 && strip.colored; ++c) {
      divide(strip.row(c + 1, y), strip.row(0, y), strip.row(c + 1, y), strip.box.width());
      color[c] = strip.row(c + 1, y);
    }
    take(y, strip.row(0, y), color);
  }
}

}  // namespace

LineRaster::LineRaster(std::vector<PenLine> lines, const Box& limits, double aspect)
    : lines_(std::move(lines)),
      limits_(limits),
      aspect_(aspect),
      strips_((limits.height() + tile_size - 1) / tile_size) {
  assert(aspect > 0 && std::ranges::all_of(lines_, [](const PenLine& line) { return line.points.size() >= 2; }));
  flat_color_ = only_color(lines_);
  const auto passages = collect<Passage>(0, static_cast<int>(lines_.size()), 64, [&](int i, auto& found) {
    if (widest_reach(lines_[i]) > reach_worth_simplifying)
      lines_[i].points = simplified(lines_[i].points, unseen_move, longest_piece);
    add_passages(lines_[i].points, i, limits, static_cast<float>(aspect), found);
  });
  for (const Passage& passage : passages) {
    strips_[passage.strip].push_back(passage.pieces);
    box_ = unite(box_, passage.box);
    has_wide_lines_ |= passage.is_wide;
  }
}

void LineRaster::draw(int y0, int y1, const RowTaker& take) const {
  assert(box_.y0 <= y0 && y1 <= box_.y1);
  const int channels = flat_color_ ? 1 : 4, columns = (box_.width() + tile_size - 1) / tile_size * tile_size;
  TileRow strip{{}, 0, !flat_color_, Plane::scratch(columns, channels * tile_size), {}};
  const auto sweep = [&](const std::vector<Pieces>& all, bool fills_only) {
    for (const auto& [index, begin, end] : all) {
      const PenLine& line = lines_[index];
      for (int i = begin; i < end; ++i) {
        const Piece piece{line.points[i], line.points[i + 1], static_cast<float>(aspect_)};
        HWY_DYNAMIC_DISPATCH(draw_piece)(piece, fills_only, strip);
      }
    }
  };
  for (int i = (y0 - limits_.y0) / tile_size; limits_.y0 + i * tile_size < y1; ++i) {
    if (strips_[i].empty()) continue;
    strip.top = limits_.y0 + i * tile_size;
    strip.box = {box_.x0, std::max(y0, strip.top), box_.x1, std::min(y1, strip.top + tile_size)};
    strip.full.assign(columns / tile_size, 0);
    for (int c = 0; c < channels; ++c) {
      for (int y = strip.box.y0; y < strip.box.y1; ++y) std::fill_n(strip.row(c, y), columns, 0.0f);
    }
    if (flat_color_ && has_wide_lines_) sweep(strips_[i], true);  // With one colour, the order is free.
    sweep(strips_[i], false);
    hand_over(strip, take);
  }
}

}  // namespace limn::kernels
#endif
