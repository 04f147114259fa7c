// Canny's edge detector, on three channels. The size of the change at each pixel is smoothed; its direction is the main
// axis of the structure tensor (Di Zenzo, 1986); and non-maximum suppression keeps the ridges, whose tops are placed on
// a parabola. A ridge's evidence is the whole change between its two sides, and its first strength is its prominence.
#include "kernels/lines/turns.h"

#include <optional>

#include "kernels/filter/convolve.h"
#include "kernels/filter/resample.h"
#include "kernels/image/parallel.h"
#include "kernels/image/portable_math.h"
#include "kernels/image/search.h"
#include "kernels/lines/linking.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lines/turns.cpp"
#include <hwy/foreach_target.h>

#include "kernels/image/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::kernels::HWY_NAMESPACE {

/// The distances between two rows of normals.
void chord_row(const ConstVectorRow& a, const ConstVectorRow& b, float* out, int count) {
  const auto chord = [](auto /*d*/, auto ax, auto ay, auto az, auto bx, auto by, auto bz) {
    return hn::Sqrt((ax - bx) * (ax - bx) + (ay - by) * (ay - by) + (az - bz) * (az - bz));
  };
  map_row(out, count, chord, a[0], a[1], a[2], b[0], b[1], b[2]);
}

void turning_row(const FourRows& chords, float* out, int count) {
  const auto turning = [](auto /*d*/, auto left, auto right, auto up, auto down) {
    return hn::Sqrt((left + right) * (left + right) + (up + down) * (up + down));
  };
  map_row(out, count, turning, chords[0], chords[1], chords[2], chords[3]);
}

/// `here` where it is above `least` and a peak along either axis, else 0.
void peak_row(const float* here, std::ptrdiff_t stride, float least, float* out, int count) {
  const auto peak = [=](auto d, auto middle, auto left, auto right, auto up, auto down) {
    const auto is_peak = hn::Or(hn::And(middle > left, middle >= right), hn::And(middle > up, middle >= down));
    return hn::IfThenElseZero(hn::And(is_peak, middle > hn::Set(d, least)), middle);
  };
  map_row(out, count, peak, here, here - 1, here + 1, here - stride, here + stride);
}

}  // namespace limn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn::kernels {

HWY_EXPORT(chord_row);
HWY_EXPORT(turning_row);
HWY_EXPORT(peak_row);

namespace {

/// How far normals turn, whichever way, from the pixel before each to the one after. A ledge thus has one peak, not
/// two.
Plane turning(const Vectors& normals) {
  const Box& box = normals[0].box();
  const int width = box.width();
  Plane turn(box);
  const auto row = [&](int y, int dx) -> ConstVectorRow {
    y = box.clamp_y(y);
    return {normals[0].row(y) + dx, normals[1].row(y) + dx, normals[2].row(y) + dx};
  };
  for_each_strip(box, [&](int y0, int y1) {
    Plane chords = Plane::scratch(width + 1, 3);
    float *sideways = chords.row(0), *up = chords.row(1), *down = chords.row(2);
    sideways[0] = sideways[width] = 0;
    HWY_DYNAMIC_DISPATCH(chord_row)(row(y0 - 1, 0), row(y0, 0), up, width);
    for (int y = y0; y < y1; ++y) {
      HWY_DYNAMIC_DISPATCH(chord_row)(row(y, 0), row(y, 1), sideways + 1, width - 1);
      HWY_DYNAMIC_DISPATCH(chord_row)(row(y, 0), row(y + 1, 0), down, width);
      HWY_DYNAMIC_DISPATCH(turning_row)(FourRows{sideways, sideways + 1, up, down}, turn.row(y), width);
      std::swap(up, down);
    }
  });
  return turn;
}

/// The direction in which normals change most around a pixel: the main axis of their structure tensor.
Point steepest_way(const Vectors& normals, int x, int y) {
  float xx = 0, yy = 0, xy = 0;
  for (const Plane& component : normals) {
    const std::ptrdiff_t down = component.stride();
    const float* middle = component.at(x, y);
    for (const float* corner : {middle, middle - 1, middle - down, middle - down - 1}) {
      const float falling = corner[down + 1] - corner[0], rising = corner[1] - corner[down];
      const float dx = falling + rising, dy = falling - rising;
      xx += dx * dx, yy += dy * dy, xy += dx * dy;
    }
  }
  const float spread = std::sqrt((xx - yy) * (xx - yy) + 4 * xy * xy);
  return unit(xx > yy ? Point{xx - yy + spread, 2 * xy} : Point{2 * xy, yy - xx + spread});
}

/// The top of the parabola through three values along an axis that runs across the ridge, if the middle is their peak.
std::optional<Point> summit(const Plane& turn, int x, int y, Point way) {
  constexpr double least_alignment = 0.55;  // Near a diagonal either axis will do, lest both miss it.
  const bool prefers_down = std::abs(way.y) > std::abs(way.x);
  for (const bool down : {prefers_down, !prefers_down}) {
    if (std::abs(down ? way.y : way.x) < least_alignment) break;
    const float* here = turn.at(x, y);
    const std::ptrdiff_t next = down ? turn.stride() : 1;
    const float rise = *here - here[-next], fall = *here - here[next];
    if (rise > 0 && fall >= 0) return Crossing{{x, y}, down, (rise - fall) / (2 * (rise + fall))}.point();
  }
  return std::nullopt;
}

/// From 0 to 1, how far a ridge stands above its higher side. One that barely does is not there in the next frame.
float prominence(const Plane& turns, Point top, Point way, float height) {
  constexpr Smoothstep stands_out{0, 0.2};        // Of its height.
  const Point reach = way * (sharpest_span / 2);  // Half way to the closest ridge that is a line of its own.
  return stands_out(1 - std::max(value_between(turns, top - reach), value_between(turns, top + reach)) / height);
}

struct Vector {
  float x, y, z;

  Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
  float size() const { return std::sqrt(x * x + y * y + z * z); }
  float distance_to(Vector other) const { return (*this + other * -1).size(); }
};

[[gnu::flatten]] Vector vector_between(const Vectors& field, Point at) {
  return bilinear(at, [&](int x, int y) {
    const Pixel pixel = clamped({x, y}, field[0].box());
    return Vector{*field[0].at(pixel.x, pixel.y), *field[1].at(pixel.x, pixel.y), *field[2].at(pixel.x, pixel.y)};
  });
}

/// The chord between the normals on the two sides of a line, or between one and the line's own if it is a narrow face.
/// Nothing if a side is mostly background.
std::optional<float> chord_across(const Vectors& normals, Point at, Point reach) {
  const auto normal = [&](Point where) {
    const Vector blend = vector_between(normals, where);
    return blend.size() < 0.5f ? std::nullopt : std::optional(blend * (1 / blend.size()));
  };
  const auto before = normal(at - reach), after = normal(at + reach);
  if (!before || !after) return std::nullopt;
  const Vector middle = normal(at).value_or(*before);
  return std::max({before->distance_to(*after), before->distance_to(middle), middle.distance_to(*after)});
}

/// `threshold` is a change over `span` pixels. evidence_at(top, reach) judges the one from top - reach to top + reach.
Strokes trace_ridges(const Vectors& field, float threshold, double span, auto evidence_at) {
  constexpr float peak_noise = 0.12f;  // Pixels.
  const Box& box = field[0].box();
  const Box inner = box.grown(-1);
  if (inner.empty()) return {};
  const Plane turns = convolve(turning(field).view(), tent_taps, tent_taps);
  // A change that is spread evenly over its span shows this much in the two pixels that `turning` covers.
  const auto least = static_cast<float>(threshold * weakest_evidence * 2 / span);
  const auto ridge = collect_rows<RidgePoint>(inner, [&](int y, auto& found) {
    Plane peaks = Plane::scratch(inner.width());
    HWY_DYNAMIC_DISPATCH(peak_row)(turns.at(inner.x0, y), turns.stride(), least, peaks.row(0), inner.width());
    for_each_nonzero(peaks.row(0), inner.width(), [&](int i) {
      const Point way = steepest_way(field, inner.x0 + i, y);
      const std::optional<Point> top = summit(turns, inner.x0 + i, y, way);
      const float standing = top ? prominence(turns, *top, way, peaks.row(0)[i]) : 0;
      const float evidence = top && standing > 0 ? evidence_at(*top, way * (span / 2)) : 0;
      if (!top || evidence < weakest_evidence) return;
      found.push_back({*top, across(way), peak_noise, standing, std::min(evidence, ample_evidence)});
    });
  });
  return link_ridge(ridge, box, longest_gap);
}

/// Its box starts at 0, 0.
Plane reduced(const Plane& plane, int scale) {
  const Box& box = plane.box();
  return resample(plane.view(), Filter::area, {{1.0 * scale, 1.0 * box.x0}, {1.0 * scale, 1.0 * box.y0}},
                  {0, 0, (box.width() + scale - 1) / scale, (box.height() + scale - 1) / scale});
}

/// Brings a stroke from a reduced pass to the frame, with points about a pixel apart again.
void enlarge(Stroke& stroke, int scale, const Box& frame) {
  const Point origin = centre_of({frame.x0, frame.y0}) + Point{0.5, 0.5} * (scale - 1);
  std::vector<StrokePoint> points;
  points.reserve(stroke.points.size() * scale);
  for (int i = 0; i < stroke.size(); ++i) {
    const StrokePoint &from = stroke[i], &to = stroke[i + 1];
    for (int step = 0; step < (stroke.closed || i + 1 < stroke.size() ? scale : 1); ++step) {
      StrokePoint& point = points.emplace_back(from);
      point.at = origin + from.at * scale + (to.at - from.at) * step;
      point.tolerance = {from.tolerance.x * scale, from.tolerance.y * scale};
    }
  }
  stroke.points = std::move(points);
  stroke.scale = scale;
}

}  // namespace

float chord_of(double degrees) { return static_cast<float>(std::sqrt(2 - 2 * portable::cos_degrees(degrees))); }

Strokes trace_turns(const Vectors& normals, const Turn& turn, int scale) {
  if (scale > 1) {
    Strokes strokes =
        trace_turns({reduced(normals[0], scale), reduced(normals[1], scale), reduced(normals[2], scale)}, turn);
    for_each_stroke(strokes, [&](Stroke& stroke) { enlarge(stroke, scale, normals[0].box()); });
    return strokes;
  }
  const float threshold = chord_of(turn.degrees);
  // A turn that falls short by a fifth has 0.8 of evidence; but of a wide angle, one that falls 8 degrees short.
  const float evidence_per_chord = 0.2f / (threshold - chord_of(turn.degrees - std::min(0.2 * turn.degrees, 8.0)));
  return trace_ridges(normals, threshold, std::max(turn.span, sharpest_span), [&](Point top, Point reach) {
    return 1 + (chord_across(normals, top, reach).value_or(turn.at_background ? INFINITY : 0) - threshold) *
                   evidence_per_chord;
  });
}

Strokes trace_color_edges(const Vectors& colors, float contrast) {
  return trace_ridges(colors, contrast, sharpest_span, [&](Point top, Point reach) {
    return vector_between(colors, top - reach).distance_to(vector_between(colors, top + reach)) / contrast;
  });
}

}  // namespace limn::kernels
#endif
