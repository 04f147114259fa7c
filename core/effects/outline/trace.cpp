// How far a band reaches from each point of a contour.
#include <cmath>

#include "core/effects/outline/band.h"
#include "kernels/image/parallel.h"
#include "kernels/surface/blurred_edges.h"

namespace limn::outline {
namespace {

using kernels::Anchor;
using kernels::Patch;

/// At a seam between two parts that both have bands, a part's lead is how far in front it is, in least steps. The one
/// band lies wholly on the other part from a lead of 1, wholly on this one from -1, and slides across in between.
using Lead = std::optional<float>;
/// Behind by more than 1 but less than this, points stay on with no reach. They keep the ends of the part's other
/// stretches from rounding over a neighbour that is barely near enough to hide them.
constexpr float clear_lead = 2;
/// Leads are averaged over this many pixels each way, since the last pixel of a curved surface has an erratic depth.
constexpr int lead_radius = 6;
constexpr int points_a_task = 512;

/// Of a merged shape's contour, the stretches that run along this part.
void keep_own_stretches(const RunMatte& own, const RunMatte& shape, std::vector<ContourPoint>& points) {
  constexpr float least_share = 0.4f;  // Under a half, so that two parts' stretches overlap and leave no gap.
  std::erase_if(points, [&](const ContourPoint& point) {
    if (!own.box().grown(1).contains(point.pixel_x, point.pixel_y)) return true;
    const Patch part = own.patch(point.pixel_x, point.pixel_y), whole = shape.patch(point.pixel_x, point.pixel_y);
    float part_sum = 0, whole_sum = 0;
    for (int i = 0; i < 9; ++i) {
      part_sum += part(i % 3 - 1, i / 3 - 1);
      whole_sum += whole(i % 3 - 1, i / 3 - 1);
    }
    return part_sum < least_share * whole_sum;
  });
}

struct Tracer {
  const Setting& setting;
  const RunMatte& shape;
  const Style& style;
  bool among_others, speckled;

  bool is_on_seam(const ContourPoint& point) const {
    if (!among_others || point.reach > 0) return false;  // A wire leaves no contour in what it crosses.
    const float own = shape.value(point.pixel_x, point.pixel_y);
    return setting.banded->value(point.pixel_x, point.pixel_y) - own > (1 - own) / 2;
  }

  /// Whether one pixel's depth is too unsure to stand for the surface. Half floats are sure enough.
  bool is_noisy(int x, int y) const {
    constexpr float tolerable = 0.003f;  // Of the depth's scale: about a third of a least step.
    const Depth& depth = *setting.depth;
    return speckled || depth.uncertainty_at(x, y) > tolerable * depth.scale_at(depth.z.view().value(x, y));
  }

  Anchor anchor_of(const Patch& matte, int x, int y) const {
    return anchor_near(matte, *setting.depth, x, y, is_noisy(x, y));
  }

  /// Carries the anchor's surface on to the contour. Anchors lie on whole pixels, so on a floor their own depths would
  /// rise and fall along a straight seam.
  float depth_at(const kernels::Point& at, const Anchor& anchor, auto coverage) const {
    const Depth& depth = *setting.depth;
    if (is_noisy(anchor.x, anchor.y)) return anchor.z;
    const auto slope_from = [&](int dx, int dy) {
      const int x = anchor.x + dx, y = anchor.y + dy;
      return coverage(x, y) >= kernels::solid_coverage ? anchor.z - depth.z.view().value(x, y) : 0;
    };
    const double dx = at.x - anchor.x, dy = at.y - anchor.y;
    const double change = std::abs(dx) * slope_from(dx > 0 ? -1 : 1, 0) + std::abs(dy) * slope_from(0, dy > 0 ? -1 : 1);
    const float most = clear_lead * least_step(depth, anchor.z, anchor.x, anchor.y);  // More is an edge, and no slope.
    return anchor.z + std::clamp(static_cast<float>(change), -most, most);
  }

  /// Also gives the point its anchor.
  Lead measure(ContourPoint& point) const {
    const int x = point.pixel_x, y = point.pixel_y;
    const bool on_seam = is_on_seam(point);
    if (setting.depth == nullptr) return on_seam ? Lead(0.0f) : std::nullopt;
    const Patch own = shape.patch(x, y);
    point.anchor = anchor_of(own, x, y);
    if (!on_seam) return std::nullopt;
    Patch others = setting.banded->patch(x, y);
    for (int dy = -Patch::radius; dy <= Patch::radius; ++dy) {
      for (int dx = -Patch::radius; dx <= Patch::radius; ++dx)
        others(dx, dy) = std::max(others(dx, dy) - own(dx, dy), 0.0f);
    }
    const auto in_shape = [&](int u, int v) { return shape.value(u, v); };
    const auto in_others = [&](int u, int v) { return setting.banded->value(u, v) - shape.value(u, v); };
    const float near = depth_at(point.at, point.anchor, in_shape);
    const float across = depth_at(point.at, anchor_of(others, x, y), in_others);
    const float step = least_step(*setting.depth, std::max(near, across), x, y);
    return step > 0 ? std::clamp((across - near) / step, -clear_lead, clear_lead) : 0;
  }

  bool is_hidden(const ContourPoint& point) const {
    if (setting.hiding == Setting::Hiding::none) return false;
    for (const auto& [dx, dy] : {std::pair{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
      const int x = shape.limits().clamp_x(point.pixel_x + dx), y = shape.limits().clamp_y(point.pixel_y + dy);
      if (setting.hides(&shape, point.anchor, x, y) && shape.value(x, y) < kernels::solid_coverage &&
          setting.loss_at(x, y) > 0)
        return true;
    }
    return false;
  }
};

/// The mean lead of the seam's points around this one that face the same way.
float steady_lead(std::span<const ContourPoint> points, std::span<const Lead> leads, const ContourPoint& point) {
  float sum = 0, weights = 0;
  for (int dy = -lead_radius; dy <= lead_radius; ++dy) {
    const auto row = points_in_rows(points, point.pixel_y + dy, point.pixel_y + dy + 1);
    auto other = std::partition_point(row.begin(), row.end(), [&](const ContourPoint& candidate) {
      return candidate.pixel_x < point.pixel_x - lead_radius;
    });
    for (; other != row.end() && other->pixel_x <= point.pixel_x + lead_radius; ++other) {
      const Lead& lead = leads[&*other - points.data()];
      if (!lead || other->normal_x * point.normal_x + other->normal_y * point.normal_y < 0) continue;
      const int weight = lead_radius + 1 - std::max(std::abs(dy), std::abs(other->pixel_x - point.pixel_x));
      sum += weight * *lead;
      weights += weight;
    }
  }
  return sum / weights;
}

void for_each_point(std::size_t count, auto body) {
  kernels::parallel_ranges(0, static_cast<int>(count), points_a_task, [&](int first, int last) {
    for (int i = first; i < last; ++i) body(i);
  });
}

/// Adds the band's width to each point's reach, and drops the points whose band is hidden.
void set_reaches(const Tracer& tracer, std::vector<ContourPoint>& points) {
  const Setting& setting = tracer.setting;
  std::vector<Lead> leads(points.size());
  if (tracer.among_others || tracer.style.world_width || setting.hiding != Setting::Hiding::none)
    for_each_point(points.size(), [&](int i) { leads[i] = tracer.measure(points[i]); });

  constexpr float dropped = -1;
  for_each_point(points.size(), [&](int i) {
    ContourPoint& point = points[i];
    const float width = setting.width(tracer.style, point.anchor.z);
    const Lead lead = leads[i];
    if (lead ? *lead <= -clear_lead : tracer.is_hidden(point)) {
      point.reach = dropped;
    } else if (!lead || *lead >= clear_lead) {
      point.reach += width;
    } else {
      point.reach += width * std::clamp((1 + steady_lead(points, leads, point)) / 2, 0.0f, 1.0f);
      // The neighbour has left this share of the band to the part, and must not then hide it.
      if (*lead < 0) point.anchor.z += *lead * least_step(*setting.depth, point.anchor.z, point.pixel_x, point.pixel_y);
    }
  });
  std::erase_if(points, [](const ContourPoint& point) { return point.reach == dropped; });
}

/// The median, over some of the ramps.
float blurred_width(const Tracer& tracer, std::span<const kernels::Point> ramps) {
  if (!tracer.style.world_width) return tracer.setting.width(tracer.style, 0);
  constexpr std::size_t enough = 64;
  std::vector<float> depths;
  for (std::size_t i = 0; i < ramps.size(); i += ramps.size() / enough + 1) {
    const int x = static_cast<int>(ramps[i].x), y = static_cast<int>(ramps[i].y);
    const Patch patch = tracer.shape.patch(x, y);
    const float z = tracer.anchor_of(patch, x, y).z;
    if (z < kernels::background_depth) depths.push_back(z);
  }
  std::sort(depths.begin(), depths.end());
  return tracer.setting.width(tracer.style, depths.empty() ? kernels::background_depth : depths[depths.size() / 2]);
}

/// Whether the ramps are more than a sharp picture has by chance, where several edges meet.
bool is_blurred(std::span<const kernels::Point> ramps, const Box& limits) {
  constexpr std::size_t fewest = 8;
  return ramps.size() >= fewest && !kernels::zone_of(ramps, limits).empty();
}

}  // namespace

bool Setting::hides(const RunMatte* shape, const Anchor& anchor, int x, int y) const {
  if (!kernels::hides(*depth, anchor, x, y)) return false;
  // Close to the shape, the line from the anchor may graze it and miss a floor, so the pixel's own must agree.
  constexpr int close = Patch::radius + 1;
  if (shape == nullptr || std::max(std::abs(x - anchor.x), std::abs(y - anchor.y)) > close) return true;
  const Patch matte = shape->patch(x, y);
  if (matte.largest() < kernels::solid_coverage) return true;
  return kernels::hides(*depth, anchor_near(matte, *depth, x, y, false), x, y);
}

float Setting::width(const Style& style, float z) const {
  if (!style.world_width) return static_cast<float>(stage.pixels(style.width));
  return static_cast<float>(
      std::min(*style.world_width * stage.scene.pixels_per_unit(z, "--world-width"), limits::effect_size));
}

Band trace_band(Setting setting, const Part& part, const SharedRuns& shape, kernels::Contour contour) {
  if (shape != part.matte) keep_own_stretches(*part.matte, *shape, contour.points);
  const bool blurred = is_blurred(contour.ramps, shape->limits());
  if (blurred) setting.depth = setting.depth_to_poll;
  const Tracer tracer{setting, *shape, part.style, setting.banded != nullptr, blurred};
  set_reaches(tracer, contour.points);
  Band band{shape, setting.stage.working(part.style.color), part.style.color.opacity, std::move(contour.points)};
  if (blurred) blur_band(setting, part, blurred_width(tracer, contour.ramps), band);
  return band;
}

}  // namespace limn::outline
