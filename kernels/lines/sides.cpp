// Border ownership. Depth has one sample a pixel, which often misses a thin object, so no one point can say which side
// is in front. Each point votes by the step between the two surfaces, and the votes are averaged along the line. Where
// two objects touch, or the votes are split, the one that is in front along most of their borders wins.
#include "kernels/lines/sides.h"

#include <map>

namespace limn::kernels {
namespace {

/// A depth sample may fall on the other side of a line than most of its pixel does, but not this far from it.
constexpr double clear_of_line = 1.5;

/// The pixels on the two sides of point i, clear of its blur too.
std::pair<Pixel, Pixel> pixels_beside(const Stroke& stroke, int i, const Box& frame) {
  const Point offset = across(stroke.direction(i)) * (clear_of_line * (1 + stroke[i].softness));
  return {pixel_at(stroke[i].at + offset, frame), pixel_at(stroke[i].at - offset, frame)};
}

/// Sets each point's depth, and its lead to a vote: above 0 if `front` is the nearer side.
void cast_votes(Stroke& stroke, const Coverage* shapes, const Depth& depth, const Box& frame, SideAnchors* anchors) {
  constexpr int voters = 3;  // On each side. The last pixel of a curved surface has an erratic depth.
  if (anchors != nullptr) anchors->resize(stroke.size());
  for_each_point(stroke, [&](int i) {
    StrokePoint& point = stroke.points[i];
    const Pixel soon = stroke[i + 8].front;  // Each point lies in another row, so its depth is seldom in the cache.
    __builtin_prefetch(depth.z.at(soon.x, soon.y));
    const bool is_soft = point.softness > 0 && point.half_thickness == 0;
    const auto [front, behind] = is_soft ? pixels_beside(stroke, i, frame) : std::pair(point.front, point.behind);
    const auto surface = [&](int side, Pixel pixel, std::uint32_t id) {
      if (shapes == nullptr) return *depth.z.at(pixel.x, pixel.y);
      const Anchor anchor = anchor_of(*shapes, id, depth, pixel, id != 0 ? point.visibility : 1);
      if (anchors != nullptr) (*anchors)[i][side] = anchor;
      return anchor.z;
    };
    const float ahead = surface(0, front, point.front_id);
    const float astern =
        point.half_thickness > 0 && point.behind_id == 0 ? background_depth : surface(1, behind, point.behind_id);
    point.depth = std::min(ahead, astern);
    const float step = depth.least_step_despite_speckle(point.depth, front.x, front.y);
    point.lead = step > 0 ? std::clamp((astern - ahead) / step, -clear_lead, clear_lead) : 0;
  });
  stroke.average(&StrokePoint::lead, voters, -INFINITY);
}

/// For each two objects, from -1 to 1: how far the first is the one in front where either clearly is.
class Precedence {
 public:
  explicit Precedence(std::span<const Stroke> strokes) {
    for (const Stroke& stroke : strokes) {
      for (int i = 0; i < stroke.size(); i += 4) {
        const StrokePoint& point = stroke.points[i];
        if (point.front_id == point.behind_id || std::abs(point.lead) < 1) continue;
        Tally& tally = tallies_[std::minmax(point.front_id, point.behind_id)];
        tally.sum += (point.lead > 0) == (point.front_id < point.behind_id) ? 1 : -1;
        ++tally.count;
      }
    }
  }

  float of(std::uint32_t front, std::uint32_t behind) const {
    const auto tally = tallies_.find(std::minmax(front, behind));
    if (tally == tallies_.end()) return 0;
    return static_cast<float>(front < behind ? tally->second.sum : -tally->second.sum) / tally->second.count;
  }

 private:
  struct Tally {
    int sum = 0, count = 0;
  };
  std::map<std::pair<std::uint32_t, std::uint32_t>, Tally> tallies_;
};

}  // namespace

void order_sides(std::span<Stroke> strokes, const Coverage* shapes, const Depth* depth, const Box& frame,
                 std::span<SideAnchors> anchors) {
  const auto anchors_of = [&](int k) { return anchors.empty() || depth == nullptr ? nullptr : &anchors[k]; };
  for_each_stroke(strokes, [&](Stroke& stroke, int k) {
    for (int i = 0; i < stroke.size() && shapes == nullptr; ++i)
      std::tie(stroke.points[i].front, stroke.points[i].behind) = pixels_beside(stroke, i, frame);
    if (depth != nullptr) cast_votes(stroke, shapes, *depth, frame, anchors_of(k));
  });
  const Precedence precedence(strokes);
  for_each_stroke(strokes, [&](Stroke& stroke, int k) {
    SideAnchors* own = anchors_of(k);
    for_each_point(stroke, [&](int i) {
      StrokePoint& point = stroke.points[i];
      const float usual = std::abs(point.lead) < clear_lead ? precedence.of(point.front_id, point.behind_id) : 0;
      const float verdict = point.lead / clear_lead + usual * std::abs(usual);
      const bool turns = verdict < 0 || (verdict == 0 && point.front_id == 0 && point.behind_id != 0);
      if (turns) point.half_thickness = 0;  // A wire that lies behind is only a gap in what is in front.
      if (turns) point.swap_sides();
      if (turns && own != nullptr) std::swap((*own)[i][0], (*own)[i][1]);
      point.lead = std::max(turns ? -point.lead : point.lead, 0.0f);
      point.is_level = verdict == 0;
    });
  });
}

}  // namespace limn::kernels
