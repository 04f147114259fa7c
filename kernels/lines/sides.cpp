// Border ownership. Depth has one sample a pixel, which often misses a thin object, so no one point can say which side
// is in front. Each point votes by the step between the two surfaces, carried on to the line, and the votes are
// averaged along it. Where two objects touch, or the votes are split, the one that is in front along most of their
// borders wins.
#include "kernels/lines/sides.h"

#include <map>

namespace limn::kernels {
namespace {

/// A depth sample may fall on the other side of a line than most of its pixel does, but not this far from it.
constexpr double clear_of_line = 1.5;

/// The pixels on the two sides of point i, clear of its blur too.
std::array<Pixel, 2> pixels_beside(const Trace& trace, int i, const Box& frame) {
  const Point offset = across(trace.direction(i)) * (clear_of_line * (1 + trace[i].softness));
  return {pixel_at(trace[i].at + offset, frame), pixel_at(trace[i].at - offset, frame)};
}

/// Carries an object's surface on to the line. On a floor, whole pixels' depths would rise and fall along a seam.
float depth_at_line(Point at, const Anchor& anchor, const Coverage& shapes, std::uint32_t id, const Depth& depth) {
  if (anchor.z >= background_depth || depth.is_speckled(anchor.x, anchor.y)) return anchor.z;
  const auto slope_from = [&](int dx, int dy) {
    const Pixel inner{anchor.x + dx, anchor.y + dy};
    return shapes.of(id, inner) >= solid_coverage ? anchor.z - depth.z.clamped(inner.x, inner.y) : 0;
  };
  const Point way = at - centre_of({anchor.x, anchor.y});
  const double change =
      std::abs(way.x) * slope_from(way.x > 0 ? -1 : 1, 0) + std::abs(way.y) * slope_from(0, way.y > 0 ? -1 : 1);
  const float most = clear_lead * depth.least_step(anchor.z, anchor.x, anchor.y);  // More is an edge, and no slope.
  return anchor.z + std::clamp(static_cast<float>(change), -most, most);
}

/// Sets each point's depth, and its lead to a vote: above 0 if `front` is the nearer side.
void cast_votes(Trace& trace, const Coverage* shapes, const Depth& depth, const Box& frame, SideAnchors* anchors) {
  constexpr int voters = 3;  // On each side. The last pixel of a curved surface has an erratic depth.
  if (anchors != nullptr) anchors->resize(trace.size());
  for_each_point(trace, [&](int i) {
    TracePoint& point = trace.points[i];
    const Pixel soon = trace[i + 8].front;  // Each point lies in another row, so its depth is seldom in the cache.
    __builtin_prefetch(depth.z.at(soon.x, soon.y));
    const bool is_soft = point.softness > 0 && point.half_thickness == 0;
    const std::array sides = is_soft ? pixels_beside(trace, i, frame) : std::array{point.front, point.behind};
    const auto surface = [&](int side, std::uint32_t id) {
      const Pixel pixel = sides[side];
      if (shapes == nullptr) return *depth.z.at(pixel.x, pixel.y);
      const Anchor anchor = anchor_of(*shapes, id, depth, pixel, id != 0 ? point.visibility : 1);
      if (anchors != nullptr) (*anchors)[i][side] = anchor;
      return is_soft ? anchor.z : depth_at_line(point.at, anchor, *shapes, id, depth);
    };
    const float ahead = surface(0, point.front_id);
    const float astern =
        point.half_thickness > 0 && point.behind_id == 0 ? background_depth : surface(1, point.behind_id);
    point.depth = std::min(ahead, astern);
    const float step = depth.least_step_despite_speckle(point.depth, sides[0].x, sides[0].y);
    point.lead = step > 0 ? std::clamp((astern - ahead) / step, -clear_lead, clear_lead) : 0;
  });
  trace.average(&TracePoint::lead, voters, -INFINITY);
}

/// For each two objects, from -1 to 1: how far the first is the one in front where either clearly is.
class Precedence {
 public:
  explicit Precedence(const Traces& traces) {
    for (const Trace& trace : traces) {
      for (int i = 0; i < trace.size(); i += 4) {
        const TracePoint& point = trace.points[i];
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

void order_sides(Traces& traces, const Coverage* shapes, const Depth* depth, const Box& frame,
                 std::span<SideAnchors> anchors) {
  const auto anchors_of = [&](const Trace& trace) {
    return anchors.empty() ? nullptr : &anchors[&trace - traces.data()];
  };
  for_each_trace(traces, [&](Trace& trace) {
    for (int i = 0; i < trace.size() && shapes == nullptr; ++i) {
      const auto [front, behind] = pixels_beside(trace, i, frame);
      trace.points[i].front = front;
      trace.points[i].behind = behind;
    }
    if (depth != nullptr) cast_votes(trace, shapes, *depth, frame, anchors_of(trace));
  });
  const Precedence precedence(traces);
  for_each_trace(traces, [&](Trace& trace) {
    SideAnchors* own = depth != nullptr ? anchors_of(trace) : nullptr;
    for_each_point(trace, [&](int i) {
      TracePoint& point = trace.points[i];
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
