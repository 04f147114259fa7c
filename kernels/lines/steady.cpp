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
constexpr double same_place = 1;

/// Finds a frame's lines by place.
class LineIndex {
 public:
  LineIndex(const std::vector<Stroke>& strokes, const Box& frame) : grid_(frame) {
    for (const Stroke& stroke : strokes) {
      for (std::size_t i = 0; i < stroke.points.size(); ++i) {
        grid_.add(stroke.points[i].at);
        marks_.push_back({stroke.points[i].at, direction_of(stroke, i), stroke.points[i].strength});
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
    const Mark* best = nullptr;
    float least = INFINITY;
    grid_.for_each_within(same_place, at, [&](int number, float squared) {
      if (squared >= least || std::abs(dot(marks_[number].direction, direction)) < parallel) return;
      least = squared;
      best = &marks_[number];
    });
    if (best == nullptr) return std::nullopt;
    const Point normal = across(best->direction);
    return Match{normal * dot(best->at - at, normal), best->strength};
  }

 private:
  struct Mark {
    Point at, direction;
    float strength;
  };
  PointGrid grid_;
  std::vector<Mark> marks_;
};

/// A point of a surface, in one frame.
struct Place {
  Point at;
  float depth;
};

Point motion_at(const FrameLines& frame, int way, Pixel pixel) {
  const std::array<Plane, 2>& motion = way > 0 ? *frame.to_next : *frame.to_previous;
  return {*motion[0].at(pixel.x, pixel.y), *motion[1].at(pixel.x, pixel.y)};
}

/// Of the pixels around a point, the one with the least cost(pixel), and that cost.
std::pair<Pixel, double> cheapest_around(Point at, const Box& box, auto cost) {
  const Pixel middle = pixel_at(at, box);
  std::pair<Pixel, double> best{middle, cost(middle)};
  for (int i = 0; i < 9; ++i) {
    const Pixel pixel = clamped({middle.x + i % 3 - 1, middle.y + i / 3 - 1}, box);
    if (const double own = cost(pixel); own < best.second) best = {pixel, own};
  }
  return best;
}

/// Where the point is in the next frame that way, if it is seen there. A line moves with the surface in front of it.
std::optional<Place> carried(const FrameLines& from, const FrameLines& to, int way, Place place) {
  constexpr double most_approach = 0.1;  // How much of its depth a surface may gain or lose in a frame.
  const Box& box = (*from.to_next)[0].box();
  const auto off_depth = [&](const FrameLines& frame, Pixel pixel) {
    return frame.depth != nullptr ? std::abs(*frame.depth->at(pixel.x, pixel.y) / place.depth - 1) : 0;
  };
  const Point move =
      motion_at(from, way, cheapest_around(place.at, box, [&](Pixel at) { return off_depth(from, at); }).first);
  const Point there = place.at + move;
  if (!(length(there - centre_of(pixel_at(there, (*to.to_next)[0].box()))) < 1)) return std::nullopt;
  const auto [pixel, mismatch] = cheapest_around(there, (*to.to_next)[0].box(), [&](Pixel at) {
    const Point astray = move + motion_at(to, -way, at);
    return std::max(dot(astray, astray) / (same_place * same_place), off_depth(to, at) / most_approach);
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
      const bool is_first = stretch.points.size() == end, is_last = end == stroke.points.size();
      stretch.closed = stroke.closed && is_first && is_last;
      if (stretch.size() >= 2) {
        stretches.push_back({stroke.kind, moved(stretch, moves), stretch.closed, is_first && stroke.first_is_free,
                             is_last && stroke.last_is_free});
      }
      stretch.points.clear();
      moves = {};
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
    parallel_ranges(0, static_cast<int>(strokes.size()), 16, [&](int first, int last) {
      for (int i = first; i < last; ++i) found[i] = steadier.stretches_of(strokes[i], k);
    });
    for (std::vector<Stroke>& some : found) std::ranges::move(some, std::back_inserter(all));
  }
  return all;
}

}  // namespace limn::kernels
