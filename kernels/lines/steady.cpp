// Temporal filtering of curves. Each point is carried along the motion vectors to every other frame, and looks there
// for a line that runs the same way. It takes the mean place and the mean strength, so a line stays crisp, and one that
// comes and goes is drawn thin throughout. A frame has no vote on a point that it does not see: one whose vectors do
// not lead back, or whose depth is another surface's. So nothing is smeared, and what is uncovered leaves no ghost.
#include "kernels/lines/steady.h"

#include <optional>

#include "kernels/image/parallel.h"
#include "kernels/lines/point_grid.h"

namespace limn::kernels {
namespace {

/// In pixels: how far from where its vectors lead a line is still the same one.
constexpr float same_place = 1;

/// The strokes' numbers, from the top of the frame down. In that order, most of what one needs is still in the cache.
std::vector<int> from_top(const std::vector<Stroke>& strokes) {
  std::vector<std::pair<double, int>> heights;
  heights.reserve(strokes.size());
  for (const Stroke& stroke : strokes)
    heights.emplace_back(stroke.points[stroke.points.size() / 2].at.y, heights.size());
  std::ranges::sort(heights);
  std::vector<int> order(heights.size());
  std::ranges::transform(heights, order.begin(), &std::pair<double, int>::second);
  return order;
}

/// Finds a frame's lines by place.
class LineIndex {
 public:
  LineIndex(const std::vector<Stroke>& strokes, const Box& frame) : grid_(frame) {
    std::size_t count = 0;
    for (const Stroke& stroke : strokes) count += stroke.points.size();
    marks_.reserve(count);
    for (const int number : from_top(strokes)) {
      const Stroke& stroke = strokes[number];
      for (std::size_t i = 0; i < stroke.points.size(); ++i) {
        const StrokePoint& point = stroke.points[i];
        const Point normal = across(direction_of(stroke, i));
        grid_.add(point.at);
        marks_.push_back({point.at, static_cast<float>(normal.x), static_cast<float>(normal.y), point.strength});
      }
    }
  }

  static Point direction_of(const Stroke& stroke, std::size_t i) {
    return unit(stroke.points[std::min(i + 1, stroke.points.size() - 1)].at - stroke.points[i > 0 ? i - 1 : 0].at);
  }

  struct Match {
    Point offset;  ///< Across the line.
    float strength;
  };

  std::optional<Match> match(Point at, Point direction) const {
    constexpr double parallel = 0.7;  // A cosine.
    const auto is_parallel = [&](int number) {
      return std::abs(dot(marks_[number].normal(), across(direction))) >= parallel;
    };
    int best = grid_.nearest(at, same_place).number;
    if (best != PointGrid::none && !is_parallel(best)) {
      best = PointGrid::none;
      float least = INFINITY;
      grid_.for_each_within(same_place, at, [&](int number, float squared) {
        if (squared < least && is_parallel(number)) least = squared, best = number;
      });
    }
    if (best == PointGrid::none) return std::nullopt;
    const Mark& mark = marks_[best];
    return Match{mark.normal() * dot(mark.at - at, mark.normal()), mark.strength};
  }

 private:
  struct Mark {
    Point at;
    float normal_x, normal_y, strength;

    Point normal() const { return {normal_x, normal_y}; }
  };
  PointGrid grid_;
  std::vector<Mark> marks_;
};

/// A point of a surface, in one frame.
struct Place {
  Point at;
  float depth;
};

const std::array<Plane, 2>& motion_of(const FrameLines& frame, int way) {
  return way > 0 ? *frame.to_next : *frame.to_previous;
}

/// Four pixels of a row, of which the last may be in its slack.
Float4 four_at(const Plane& plane, int x, int y) { return four_from(plane.at(x, y)); }

/// Of the pixels around a point, the one that costs least, and that cost. costs(x, y) are those of four from there.
/// Of equals it is the point's own pixel, or else the first.
std::pair<Pixel, float> cheapest_around(Point at, const Box& box, auto costs) {
  const Pixel middle = pixel_at(at, box);
  const int left = std::max(middle.x - 1, box.x0), right = std::min(middle.x + 1, box.x1 - 1);
  const Int4 columns = Int4{0, 1, 2, 3} + left;
  Float4 least = all_lanes(INFINITY);
  Int4 rows = Int4{} + middle.y;
  float own = INFINITY;
  for (int dy = -1; dy <= 1; ++dy) {
    const int y = box.clamp_y(middle.y + dy);
    const Float4 row = costs(left, y);
    const Int4 is_less = (row < least) & (columns <= right);
    least = is_less ? row : least;
    rows = is_less ? Int4{} + y : rows;
    if (dy == 0) own = row[middle.x - left];
  }
  const float best = std::min({least[0], least[1], least[2]});
  const Int4 places = least == best ? (rows - box.y0) * 4 + Int4{0, 1, 2, 3} : Int4{} + 4 * box.height();
  const int first = std::min({places[0], places[1], places[2]});
  const bool stays = !(best < own);
  return {{stays ? middle.x : left + first % 4, stays ? middle.y : box.y0 + first / 4}, stays ? own : best};
}

/// Where the point is in the next frame that way, if it is seen there. A line moves with the surface in front of it.
[[gnu::flatten]] std::optional<Place> carried(const FrameLines& from, const FrameLines& to, int way, Place place) {
  constexpr float most_approach = 0.1f;  // How much of its depth a surface may gain or lose in a frame.
  const auto &onward = motion_of(from, way), &back = motion_of(to, -way);
  const auto off_depth = [&](const FrameLines& frame, int x, int y) {
    return frame.depth != nullptr ? magnitude(four_at(*frame.depth, x, y) / place.depth - 1) : Float4{};
  };
  const Pixel start =
      cheapest_around(place.at, onward[0].box(), [&](int x, int y) { return off_depth(from, x, y); }).first;
  const float right = *onward[0].at(start.x, start.y), down = *onward[1].at(start.x, start.y);
  const Point there = place.at + Point{right, down}, outside = there - centre_of(pixel_at(there, back[0].box()));
  if (!(dot(outside, outside) < 1)) return std::nullopt;
  const auto [pixel, mismatch] = cheapest_around(there, back[0].box(), [&](int x, int y) {
    const Float4 dx = four_at(back[0], x, y) + right, dy = four_at(back[1], x, y) + down;
    return greater(off_depth(to, x, y) / most_approach, (dx * dx + dy * dy) / (same_place * same_place));
  });
  if (!(mismatch <= 1)) return std::nullopt;
  return Place{there, to.depth != nullptr ? *to.depth->at(pixel.x, pixel.y) : place.depth};
}

class Steadier {
 public:
  Steadier(std::span<const FrameLines> frames, int now, const Box& passes)
      : frames_(frames), now_(now), passes_(passes), indices_(frames.size()) {
    parallel_ranges(0, static_cast<int>(frames.size()), 1, [&](int first, int last) {
      for (int k = first; k < last; ++k) indices_[k].emplace(*frames[k].strokes, (*frames[k].to_next)[0].box());
    });
  }

  /// The stretches of a stroke of frame k that no frame closer to now has, as they are to be drawn now.
  std::vector<Stroke> stretches_of(const Stroke& stroke, int k) const {
    std::vector<Stroke> stretches;
    Trace stretch;
    std::array<std::vector<float>, 2> moves;
    const auto end_stretch = [&](std::size_t end) {
      if (stretch.points.empty()) return;
      const bool is_first = stretch.points.size() == end, is_last = end == stroke.points.size();
      stretch.closed = stroke.closed && is_first && is_last;
      if (stretch.size() >= 2) {
        stretches.push_back({stroke.kind, moved(stretch, moves), stretch.closed, is_first && stroke.first_is_free,
                             is_last && stroke.last_is_free});
      }
      stretch.points.clear();
      for (std::vector<float>& axis : moves) axis.clear();
    };
    std::vector<std::optional<Place>> places(frames_.size());
    for (std::size_t i = 0; i < stroke.points.size(); ++i) {
      const std::optional<LineIndex::Match> mean = vote(stroke, i, k, places);
      if (!mean) {
        end_stretch(i);
        continue;
      }
      stretch.points.push_back({stroke.points[i], {}});
      stretch.points.back().strength = mean->strength;
      moves[0].push_back(static_cast<float>(mean->offset.x));
      moves[1].push_back(static_cast<float>(mean->offset.y));
    }
    end_stretch(stroke.points.size());
    return stretches;
  }

 private:
  /// Lower for the frame that draws a line which several have.
  int turn_of(int k) const { return 2 * std::abs(k - now_) + (k > now_ ? 1 : 0); }

  /// The move to where a point of frame k is drawn now, and its strength. Nothing if it is hidden, or another's to
  /// draw.
  std::optional<LineIndex::Match> vote(const Stroke& stroke, std::size_t i, int k,
                                       std::vector<std::optional<Place>>& places) const {
    const StrokePoint& point = stroke.points[i];
    const Point direction = LineIndex::direction_of(stroke, i);
    std::ranges::fill(places, std::nullopt);
    places[k] = {point.at, point.depth};
    Point offsets{0, 0};
    float strengths = point.strength;
    int seen = 1, matched = 1;
    const int toward_now = k > now_ ? -1 : 1;
    for (const int way : {toward_now, -toward_now}) {
      for (int j = k + way; j >= 0 && j < std::ssize(frames_); j += way) {
        if (!(places[j] = carried(frames_[j - way], frames_[j], way, *places[j - way]))) break;
        const std::optional<LineIndex::Match> match = indices_[j]->match(places[j]->at, direction);
        ++seen;
        if (!match) continue;
        if (turn_of(j) < turn_of(k)) return std::nullopt;
        offsets = offsets + match->offset;
        strengths += match->strength;
        ++matched;
      }
      if (!places[now_]) return std::nullopt;
    }
    return LineIndex::Match{places[now_]->at - point.at + offsets * (1.0 / matched),
                            strengths / static_cast<float>(seen)};
  }

  /// The votes are evened out along the line first, so that it stays smooth.
  std::vector<StrokePoint> moved(Trace& stretch, const std::array<std::vector<float>, 2>& moves) const {
    const Box& frame = (*frames_[now_].to_next)[0].box();
    const double scale = 1.0 * passes_.height() / frame.height();
    const std::vector<float> right = stretch.averages(moves[0], 1), down = stretch.averages(moves[1], 1);
    stretch.average(&TracePoint::strength, 1);
    for (int i = 0; i < stretch.size(); ++i) {
      TracePoint& point = stretch.points[i];
      const Point move{right[i], down[i]};
      point.at = point.at + move;
      for (Pixel* side : {&point.front, &point.behind}) *side = pixel_at(centre_of(*side) + move * scale, passes_);
    }
    return {stretch.points.begin(), stretch.points.end()};
  }

  std::span<const FrameLines> frames_;
  int now_;
  Box passes_;
  std::vector<std::optional<LineIndex>> indices_;
};

}  // namespace

std::vector<Stroke> steadied(std::span<const FrameLines> frames, int now, const Box& passes) {
  const Steadier steadier(frames, now, passes);
  std::vector<Stroke> all;
  for (int k = 0; k < std::ssize(frames); ++k) {
    const std::vector<Stroke>& strokes = *frames[k].strokes;
    std::vector<std::vector<Stroke>> found(strokes.size());
    const std::vector<int> order = from_top(strokes);
    for_each_index(static_cast<int>(order.size()), 16,
                   [&](int i) { found[order[i]] = steadier.stretches_of(strokes[order[i]], k); });
    for (std::vector<Stroke>& some : found) std::ranges::move(some, std::back_inserter(all));
  }
  return all;
}

}  // namespace limn::kernels
