// Temporal filtering of curves. Each point is carried along the motion vectors to every other frame, and looks there
// for a line that runs the same way. It takes the mean place and the mean strength, so a line stays crisp, and one that
// comes and goes is drawn thin throughout. A frame has no vote on a point that it does not see: one whose vectors do
// not lead back, or whose depth is another surface's. So nothing is smeared, and what is uncovered leaves no ghost.
#include "kernels/lines/steady.h"

#include "kernels/image/parallel.h"

namespace limn::kernels {
namespace {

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

/// Moves the point to the next frame that way. A line moves with the surface in front of it.
[[gnu::flatten]] void carry(const FrameLines& from, const FrameLines& to, int way, Sighting& place) {
  constexpr float most_approach = 0.1f;  // How much of its depth a surface may gain or lose in a frame.
  const auto &onward = motion_of(from, way), &back = motion_of(to, -way);
  const auto off_depth = [&](const FrameLines& frame, int x, int y) {
    return frame.depth != nullptr ? magnitude(four_at(*frame.depth, x, y) / place.depth - 1) : Float4{};
  };
  const Pixel start =
      cheapest_around(place.at, onward[0].box(), [&](int x, int y) { return off_depth(from, x, y); }).first;
  const float right = *onward[0].at(start.x, start.y), down = *onward[1].at(start.x, start.y);
  const Point there = place.at + Point{right, down}, outside = there - centre_of(pixel_at(there, back[0].box()));
  place.is_seen = dot(outside, outside) < 1;
  if (!place.is_seen) return;
  const auto [pixel, mismatch] = cheapest_around(there, back[0].box(), [&](int x, int y) {
    const Float4 dx = four_at(back[0], x, y) + right, dy = four_at(back[1], x, y) + down;
    return greater(off_depth(to, x, y) / most_approach, (dx * dx + dy * dy) / (same_place * same_place));
  });
  place.at = there;
  if (to.depth != nullptr) place.depth = *to.depth->at(pixel.x, pixel.y);
  place.is_seen = mismatch <= 1;
}

/// Takes those of a stroke's points that are still seen one frame on. `marks` start with that stroke's.
void follow(const FrameLines& from, const FrameLines& to, int way, const LineIndex::Mark* marks,
            std::span<Sighting> points) {
  for (Sighting& point : points) {
    if (point.is_seen) carry(from, to, way, point);
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    Sighting& point = points[i];
    const LineIndex::Mark* mark = point.is_seen ? to.index->match(point.at, marks[i].normal()) : nullptr;
    point.finds_line = mark != nullptr;
    if (mark == nullptr) continue;
    const Point offset = mark->normal() * dot(mark->at - point.at, mark->normal());
    point.right = static_cast<float>(offset.x), point.down = static_cast<float>(offset.y);
    point.strength = mark->strength;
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
        if (j == k + way) points.assign(one_frame_on(way).begin(), one_frame_on(way).end());
        if (j != k + way) follow(frames[j - way], frames[j], way, marks, points);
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
    std::vector<float> right(votes.size()), down(votes.size()), strengths(votes.size());
    for (std::size_t i = 0; i < votes.size(); ++i) {
      const Point move = votes[i].place_now - points[i].at + votes[i].offsets * (1.0 / votes[i].matched);
      right[i] = static_cast<float>(move.x), down[i] = static_cast<float>(move.y);
      strengths[i] = votes[i].strengths / static_cast<float>(votes[i].seen);
    }
    for (std::vector<float>* values : {&right, &down, &strengths})
      *values = averages_along(std::move(*values), 1, closed);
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
