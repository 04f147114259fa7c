// Temporal filtering of curves. Each point is carried along the motion vectors to every other frame, and looks there
// for a line that runs the same way. It takes the mean place and the mean strength, so a line stays crisp, and one that
// comes and goes is drawn thin throughout. A frame has no vote on a point that it does not see: one whose vectors do
// not lead back, or whose depth is another surface's. So nothing is smeared, and what is uncovered leaves no ghost.
#include "kernels/lines/steady.h"

#include <bit>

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

/// Gives the point the motion of the surface in front of it.
[[gnu::flatten]] void set_out(const FrameLines& from, int way, Sighting& point) {
  const auto& [right, down] = motion_of(from, way);
  const auto costs = [&](int x, int y) { return off_depth(from, x, y, point.depth); };
  const Pixel start = cheapest_around(pixel_at(point.at, right.box()), right.box(), costs).first;
  point.right = *right.at(start.x, start.y), point.down = *down.at(start.x, start.y);
}

/// Moves it by that. The point is still seen if a surface of its depth leads back from there.
[[gnu::flatten]] void arrive(const FrameLines& to, int way, Sighting& point) {
  constexpr float most_approach = 0.1f;  // How much of its depth a surface may gain or lose in a frame.
  const std::array<Plane, 2>& back = motion_of(to, -way);
  point.at = point.at + Point{point.right, point.down};
  const Pixel there = pixel_at(point.at, back[0].box());
  const auto [pixel, mismatch] = cheapest_around(there, back[0].box(), [&](int x, int y) {
    const Float4 dx = four_at(back[0], x, y) + point.right, dy = four_at(back[1], x, y) + point.down;
    return greater(off_depth(to, x, y, point.depth) / most_approach, (dx * dx + dy * dy) / (same_place * same_place));
  });
  if (to.depth != nullptr) point.depth = *to.depth->at(pixel.x, pixel.y);
  const Point outside = point.at - centre_of(there);
  point.is_seen = mismatch <= 1 && dot(outside, outside) < 1;
}

void look(const LineIndex& index, int closest, Point normal, Sighting& point) {
  const LineIndex::Mark* mark = index.match(point.at, normal, closest);
  point.finds_line = mark != nullptr;
  if (mark == nullptr) return;
  const Point offset = mark->normal() * dot(mark->at - point.at, mark->normal());
  point.right = static_cast<float>(offset.x), point.down = static_cast<float>(offset.y);
  point.strength = mark->strength;
}

/// Takes those of a stroke's points that are still seen one frame on. `marks` start with that stroke's. All take each
/// step together, so that the CPU can work on several at once.
void follow(const FrameLines& from, const FrameLines& to, int way, const LineIndex::Mark* marks,
            std::span<Sighting> points) {
  constexpr int batch = 64;
  for (int next = 0; next < std::ssize(points);) {
    std::array<int, batch> seen, closest;
    int count = 0;
    for (; next < std::ssize(points) && count < batch; ++next) {
      points[next].finds_line = false;
      seen[count] = next;
      count += points[next].is_seen ? 1 : 0;
    }
    for (int k = 0; k < count; ++k) set_out(from, way, points[seen[k]]);
    for (int k = 0; k < count; ++k) arrive(to, way, points[seen[k]]);
    for (int k = 0; k < count; ++k)
      closest[k] = points[seen[k]].is_seen ? to.index->closest(points[seen[k]].at) : PointGrid::none;
    for (int k = 0; k < count; ++k) look(*to.index, closest[k], marks[seen[k]].normal(), points[seen[k]]);
  }
}

/// What the frames say of one point.
struct Vote {
  Point place_now{}, offsets{};
  float strengths = 0;
  int seen = 1, matched = 1;
  bool is_drawn = true;  ///< Not if it is hidden now, or another frame's to draw.
};

struct Steadier {
  std::span<const FrameLines> frames;
  int now;
  Box passes;

  /// The stretches of a stroke of frame k that no frame closer to now has, as they are to be drawn now.
  std::vector<Stroke> stretches_of(int k, int number) const {
    const Stroke& stroke = (*frames[k].strokes)[number];
    const std::vector<Vote> votes = votes_on(k, number);
    std::vector<Stroke> stretches;
    for (std::size_t first = 0, last = 0; first < votes.size(); first = last + 1) {
      for (last = first; last < votes.size() && votes[last].is_drawn;) ++last;
      if (last - first < 2) continue;
      const bool is_first = first == 0, is_last = last == votes.size(), closed = stroke.closed && is_first && is_last;
      stretches.push_back({stroke.kind, moved(&stroke.points[first], {&votes[first], last - first}, closed), closed,
                           is_first && stroke.first_is_free, is_last && stroke.last_is_free});
    }
    return stretches;
  }

  /// Lower for the frame that draws a line which several have.
  int turn_of(int k) const { return 2 * std::abs(k - now) + (k > now ? 1 : 0); }

  /// None if no point is drawn.
  std::vector<Vote> votes_on(int k, int number) const {
    const std::size_t first = frames[k].index->first_of(number), count = (*frames[k].strokes)[number].points.size();
    const LineIndex::Mark* marks = &frames[k].index->marks()[first];
    const auto one_frame_on = [&](int way) {
      return std::span(*(way > 0 ? frames[k].in_next : frames[k].in_previous)).subspan(first, count);
    };
    const int toward_now = k > now ? -1 : 1;
    const auto is_lone = [](const Sighting& point) { return point.is_seen && !point.finds_line; };
    if (k != now && std::ranges::none_of(one_frame_on(toward_now), is_lone)) return {};
    std::vector<Vote> votes(count);
    for (std::size_t i = 0; i < count; ++i) votes[i] = {.place_now = marks[i].at, .strengths = marks[i].strength};
    Sightings points;
    for (const int way : {toward_now, -toward_now}) {
      for (int j = k + way; j >= 0 && j < std::ssize(frames); j += way) {
        if (j == k + way) {
          points.assign(one_frame_on(way).begin(), one_frame_on(way).end());
        } else {
          follow(frames[j - way], frames[j], way, marks, points);
        }
        for (std::size_t i = 0; i < count; ++i) count_in(points[i], j, k, votes[i]);
      }
    }
    return votes;
  }

  /// Adds what frame j says of a point of frame k. One that is not to be drawn is followed no farther.
  void count_in(Sighting& point, int j, int k, Vote& vote) const {
    if ((j == now && !point.is_seen) || (point.finds_line && turn_of(j) < turn_of(k))) vote.is_drawn = false;
    point.is_seen = point.is_seen && vote.is_drawn;
    if (!point.is_seen) return;
    if (j == now) vote.place_now = point.at;
    ++vote.seen;
    if (!point.finds_line) return;
    vote.offsets = vote.offsets + Point{point.right, point.down};
    vote.strengths += point.strength;
    ++vote.matched;
  }

  /// The votes are evened out along the line first, so that it stays smooth.
  std::vector<StrokePoint> moved(const StrokePoint* first, std::span<const Vote> votes, bool closed) const {
    std::vector<StrokePoint> points(first, first + votes.size());
    std::vector<float> values(3 * votes.size());
    const auto third = [&](int k) { return std::span(values).subspan(k * votes.size(), votes.size()); };
    const std::span right = third(0), down = third(1), strengths = third(2);
    for (std::size_t i = 0; i < votes.size(); ++i) {
      const Point move = votes[i].place_now - points[i].at + votes[i].offsets * (1.0 / votes[i].matched);
      right[i] = static_cast<float>(move.x), down[i] = static_cast<float>(move.y);
      strengths[i] = votes[i].strengths / static_cast<float>(votes[i].seen);
    }
    for (const std::span some : {right, down, strengths}) average_along(some, 1, closed);
    const double scale = 1.0 * passes.height() / (*frames[now].to_next)[0].box().height();
    for (std::size_t i = 0; i < points.size(); ++i) {
      StrokePoint& point = points[i];
      const Point move{right[i], down[i]};
      point.at = point.at + move;
      point.strength = std::max(strengths[i], 0.0f);
      for (Pixel* side : {&point.front, &point.behind}) *side = pixel_at(centre_of(*side) + move * scale, passes);
    }
    return points;
  }
};

void for_each_stroke(const FrameLines& frame, auto body) {
  const std::span<const int> order = frame.index->order();
  for_each_index(static_cast<int>(order.size()), 16, [&](int i) { body(order[i]); });
}

}  // namespace

Sightings sightings_of(const FrameLines& from, const FrameLines& to, int way) {
  Sightings all(from.index->marks().size());
  for_each_stroke(from, [&](int number) {
    const std::vector<StrokePoint>& points = (*from.strokes)[number].points;
    const std::size_t first = from.index->first_of(number);
    for (std::size_t i = 0; i < points.size(); ++i)
      all[first + i] = {.at = points[i].at, .depth = points[i].depth, .is_seen = true};
    follow(from, to, way, &from.index->marks()[first], {&all[first], points.size()});
  });
  return all;
}

std::vector<Stroke> steadied(std::span<const FrameLines> frames, int now, const Box& passes) {
  const Steadier steadier{frames, now, passes};
  std::vector<Stroke> all;
  for (int k = 0; k < std::ssize(frames); ++k) {
    std::vector<std::vector<Stroke>> found(frames[k].strokes->size());
    for_each_stroke(frames[k], [&](int number) { found[number] = steadier.stretches_of(k, number); });
    for (std::vector<Stroke>& some : found) std::ranges::move(some, std::back_inserter(all));
  }
  return all;
}

}  // namespace limn::kernels
