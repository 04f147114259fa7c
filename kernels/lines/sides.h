#pragma once

#include "kernels/lines/stroke.h"
#include "kernels/reading/anchor.h"

namespace limn::kernels {

/// The most that a point's lead can be.
inline constexpr float clear_lead = 2;

/// For each point of a stroke, the anchors of its front and of its other side.
using SideAnchors = std::vector<std::array<Anchor, 2>>;

/// Puts the nearer side of each point in front, and gives the point its depth and its lead. `shapes` is what the
/// strokes are the borders of, or null for measured lines. `depth` may be null too. `anchors` is empty, or has room for
/// those of each stroke, which it gets if there is depth.
void order_sides(std::span<Stroke> strokes, const Coverage* shapes, const Depth* depth, const Box& frame,
                 std::span<SideAnchors> anchors = {});

}  // namespace limn::kernels
