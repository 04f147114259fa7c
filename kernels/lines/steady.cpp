// Temporal filtering of curves. Each point is carried along the motion vectors to every other frame, and looks there
// for a line that runs the same way. It takes the mean place and the mean strength, so a line stays crisp, and one that
// comes and goes is drawn thin throughout. A frame has no vote on a point that it does not see: one whose vectors do
// not lead back, or whose depth is another surface's. So nothing is smeared, and what is uncovered leaves no ghost.
#include "kernels/lines/steady.h"

#include <bit>

#include "kernels/image/float4.h"
#include "kernels/image/parallel.h"

namespace limn::kernels {
namespace {

const std::array<Plane, 2>& motion_of(const FrameLines& frame, int way) {
  return way > 0 ? *frame.to_next : *frame.to_previous;
}

/// Four pixels of a row, of which the last may be in its slack.
Float4 four_at(const Plane& plane, int x, int y) { return four_from(plane.at(x, y)); }

/// Of the pixels around `middle`, the one that costs least, and that cost. costs(x, y) are those of four from there.
/// Of equals it is `middle`, or else the first.
std::pair<Pixel, float> cheapest_around(Pixel middle, const Box& box, auto costs) {
  const int left = std::max(middle.x - 1, box.x0), right = std::min(middle.x + 1, box.x1 - 1);
  const Int4 lanes{0, 1, 2, 3};
  const Int4 is_own = lanes + left == middle.x;
  const std::array rows{box.clamp_y(middle.y - 1), middle.y, box.clamp_y(middle.y + 1)};
  std::array<Float4, 3> all{};
  for (int k = 0; k < 3; ++k)
    all[k] = lanes + left <= right ? lesser(costs(left, rows[k]), all_lanes(INFINITY)) : INFINITY;
  const Float4 best = least_lane(lesser(lesser(all[0], all[1]), all[2]));
  // A bit for each of the cheapest, with the middle's lowest.
  Int4 bits = (all[1] == best) & is_own & 1;
  for (int k = 0; k < 3; ++k) bits |= (all[k] == best) & (Int4{1, 2, 4, 8} << (4 * k + 4));
  const int first = std::countr_zero(static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]));
  const std::array columns{middle.x, left + first % 4};
  return {{columns[first > 0 ? 1 : 0], std::array{middle.y, rows[0], rows[1], rows[2]}[first / 4]}, best[0]};
}

/// How far four pixels' depths are from that one, as shares of it.
Float4 off_depth(const FrameLines& frame, int x, int y, float depth) {
  return frame.depth != nullptr ? magnitude(four_at(*frame.depth, x, y) / depth - 1) : Float4{};
}

/// The pixel near a mark that is most like it in depth.
[[gnu::flatten]] Pixel surface_of(const FrameLines& frame, const LineIndex::Mark& mark) {
  const Box& box = (*frame.to_next)[0].box();
  const auto costs = [&](int x, int y) { return off_depth(frame, x, y, mark.depth); };
  return cheapest_around(pixel_at(mark.at, box), box, costs).first;
}

/// Moves a point as its surface does, and finds that again. It is still seen if one of its depth leads back from there.
[[gnu::flatten]] void carry(const FrameLines& from, const FrameLines& to, int way, Point start, Sighting& point) {
  constexpr float most_approach = 0.1f;  // How much of its depth a surface may gain or lose in a frame.
  const auto own = [&](const Plane& plane) { return *plane.at(point.surface.x, point.surface.y); };
  const float right = own(motion_of(from, way)[0]), down = own(motion_of(from, way)[1]);
  point.moved = point.moved + Point{right, down};
  const std::array<Plane, 2>& back = motion_of(to, -way);
  const Point at = start + point.moved;
  const Pixel there = pixel_at(at, back[0].box());
  const auto [pixel, mismatch] = cheapest_around(there, back[0].box(), [&](int x, int y) {
    const Float4 dx = four_at(back[0], x, y) + right, dy = four_at(back[1], x, y) + down;
    return greater(off_depth(to, x, y, point.depth) / most_approach, (dx * dx + dy * dy) / (same_place * same_place));
  });
  const Point outside = at - centre_of(there);
  point.surface = pixel;
  if (to.depth != nullptr) point.depth = *to.depth->at(pixel.x, pixel.y);
  point.is_seen = mismatch <= 1 && dot(outside, outside) < 1;
}

void look(const LineIndex& index, std::span<const int> near, Point at, Offset normal, Sighting& point) {
  const LineIndex::Mark* mark = point.is_seen ? index.match(near, at, normal) : nullptr;
  point.finds_line = mark != nullptr;
  if (mark == nullptr) return;
  point.to_line = mark->normal * dot(mark->at - at, mark->normal);
  point.strength = mark->strength;
}

/// Takes the points that are still seen one frame on. There is a mark for each. All take each step together, so that
/// the CPU can wait for several at once.
void follow(const FrameLines& from, const FrameLines& to, int way, const LineIndex::Mark* marks,
            std::span<Sighting> points) {
  constexpr int batch = 64;
  const auto place_of = [&](int i) { return marks[i].at + points[i].moved; };
  for (int next = 0; next < std::ssize(points);) {
    std::array<int, batch> seen;
    std::array<std::span<const int>, batch> near;
    int count = 0;
    for (; next < std::ssize(points) && count < batch; ++next) {
      points[next].finds_line = false;
      seen[count] = next;
      count += points[next].is_seen ? 1 : 0;
    }
    for (int k = 0; k < count; ++k) carry(from, to, way, marks[seen[k]].at, points[seen[k]]);
    for (int k = 0; k < count; ++k) near[k] = to.index->near(place_of(seen[k]));
    for (int k = 0; k < count; ++k) look(*to.index, near[k], place_of(seen[k]), marks[seen[k]].normal, points[seen[k]]);
  }
}

/// What the frames say of one point.
struct Vote {
  Point moved_now{}, to_lines{};
  float strengths = 0;
  int seen = 1, matched = 1;
  bool is_drawn = true;  ///< Not if it is hidden now, or another frame's to draw.
};

/// Calls visit(first, last) for each run of two or more among `count` points for which holds(i).
void for_each_stretch(std::size_t count, auto holds, auto visit) {
  for (std::size_t first = 0, last = 0; first < count; first = last + 1) {
    for (last = first; last < count && holds(last);) ++last;
    if (last - first >= 2) visit(first, last);
  }
}

/// Draws the strokes of frame k as they are to be now. It is for one thread.
class Steadier {
 public:
  Steadier(std::span<const FrameLines> frames, int k, int now, const Box& passes)
      : frames_(frames), k_(k), now_(now), toward_now_(k > now ? -1 : 1), passes_(passes) {}

  /// The stretches of a stroke that no frame closer to now has.
  Strokes stretches_of(int number) {
    const Stroke& stroke = (*frames_[k_].strokes)[number];
    const std::size_t first_mark = frames_[k_].index->first_of(number), count = stroke.points.size();
    const Sighting* closer = k_ != now_ ? one_frame_on(toward_now_) + first_mark : nullptr;
    const auto may_be_drawn = [&](std::size_t i) { return !closer || (closer[i].is_seen && !closer[i].finds_line); };
    Strokes stretches;
    for_each_stretch(count, may_be_drawn, [&](std::size_t begin, std::size_t end) {
      vote_on(first_mark + begin, end - begin);
      const auto is_drawn = [&](std::size_t i) { return votes_[i].is_drawn; };
      for_each_stretch(end - begin, is_drawn, [&](std::size_t first, std::size_t last) {
        const bool is_first = begin + first == 0, is_last = begin + last == count;
        const bool closed = stroke.closed && is_first && is_last;
        stretches.push_back({moved(&stroke.points[begin + first], {&votes_[first], last - first}, closed), closed,
                             stroke.kind, is_first && stroke.first_is_free, is_last && stroke.last_is_free});
      });
    });
    return stretches;
  }

 private:
  const Sighting* one_frame_on(int way) const {
    return (way > 0 ? frames_[k_].in_next : frames_[k_].in_previous)->data();
  }

  /// Lower for the frame that draws a line which several have.
  int turn_of(int k) const { return 2 * std::abs(k - now_) + (k > now_ ? 1 : 0); }

  void vote_on(std::size_t first_mark, std::size_t count) {
    const LineIndex::Mark* marks = &frames_[k_].index->marks()[first_mark];
    votes_.resize(count);
    for (std::size_t i = 0; i < count; ++i) votes_[i] = {.strengths = marks[i].strength};
    for (const int way : {toward_now_, -toward_now_}) {
      for (int j = k_ + way; j >= 0 && j < std::ssize(frames_); j += way) {
        if (j == k_ + way) {
          points_.assign(one_frame_on(way) + first_mark, one_frame_on(way) + first_mark + count);
        } else {
          follow(frames_[j - way], frames_[j], way, marks, points_);
        }
        for (std::size_t i = 0; i < count; ++i) count_in(points_[i], j, votes_[i]);
      }
    }
  }

  /// Adds what frame j says of a point. One that is not to be drawn is followed no farther.
  void count_in(Sighting& point, int j, Vote& vote) const {
    if ((j == now_ && !point.is_seen) || (point.finds_line && turn_of(j) < turn_of(k_))) vote.is_drawn = false;
    point.is_seen = point.is_seen && vote.is_drawn;
    if (!point.is_seen) return;
    if (j == now_) vote.moved_now = point.moved;
    ++vote.seen;
    if (!point.finds_line) return;
    vote.to_lines = vote.to_lines + point.to_line;
    vote.strengths += point.strength;
    ++vote.matched;
  }

  /// The votes are evened out along the line first, so that it stays smooth.
  std::vector<StrokePoint> moved(const StrokePoint* first, std::span<const Vote> votes, bool closed) {
    std::vector<StrokePoint> points(first, first + votes.size());
    values_.resize(3 * votes.size());
    const auto third = [&](int k) { return std::span(values_).subspan(k * votes.size(), votes.size()); };
    const std::span right = third(0), down = third(1), strengths = third(2);
    for (std::size_t i = 0; i < votes.size(); ++i) {
      const Offset move = votes[i].moved_now + votes[i].to_lines * (1.0 / votes[i].matched);
      right[i] = move.x, down[i] = move.y;
      strengths[i] = votes[i].strengths / static_cast<float>(votes[i].seen);
    }
    for (const std::span some : {right, down, strengths}) average_along(some, 1, closed);
    const double scale = 1.0 * passes_.height() / (*frames_[now_].to_next)[0].box().height();
    for (std::size_t i = 0; i < points.size(); ++i) {
      StrokePoint& point = points[i];
      const Point move{right[i], down[i]};
      point.at = point.at + move;
      point.strength = std::max(strengths[i], 0.0f);
      for (Pixel* side : {&point.front, &point.behind}) *side = pixel_at(centre_of(*side) + move * scale, passes_);
    }
    return points;
  }

  std::span<const FrameLines> frames_;
  int k_, now_, toward_now_;
  Box passes_;
  std::vector<Vote> votes_;
  Sightings points_;
  std::vector<float> values_;
};

}  // namespace

Sightings sightings_of(const FrameLines& from, const FrameLines& to, int way) {
  const std::span<const LineIndex::Mark> marks = from.index->marks();
  Sightings all(marks.size());
  parallel_ranges(0, static_cast<int>(marks.size()), points_worth_a_task, [&](int begin, int end) {
    for (int i = begin; i < end; ++i)
      all[i] = {.surface = surface_of(from, marks[i]), .depth = marks[i].depth, .is_seen = true};
    follow(from, to, way, &marks[begin], std::span(all).subspan(begin, end - begin));
  });
  return all;
}

Strokes steadied(std::span<const FrameLines> frames, int now, const Box& passes) {
  Strokes all;
  for (int k = 0; k < std::ssize(frames); ++k) {
    const std::span<const int> order = frames[k].index->order();
    std::vector<Strokes> found(order.size());
    parallel_ranges(0, static_cast<int>(order.size()), 16, [&](int first, int last) {
      Steadier steadier(frames, k, now, passes);
      for (const int number : order.subspan(first, last - first)) found[number] = steadier.stretches_of(number);
    });
    for (Strokes& some : found) std::ranges::move(some, std::back_inserter(all));
  }
  return all;
}

}  // namespace limn::kernels
