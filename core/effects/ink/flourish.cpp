// A wobble moves each point by a noise of its place, and not of its distance along the stroke. So it does not matter
// where a stroke starts or which way it runs, and lines that meet stay together. Overshoots and mitres are short lines
// of their own, and dashes are cut from the finished line, so pixels and SVG draw the same.
#include "core/effects/ink/flourish.h"

namespace limn::ink {
namespace {

using kernels::Corner;
using kernels::PenLine;
using kernels::PenPoint;

/// In pixels: about half a wave of the wobble, and of the changes in a pencil's pressure.
constexpr double stray_size = 16, pressure_size = 14;
/// The passes give one place for a whole pixel, so the noise is averaged over this many to each side.
constexpr double noise_reach = 4;
/// An overshoot is at most this share of the side that it continues, or leaves and grass would bristle.
constexpr double longest_overshoot = 0.25;

PenPoint partway(const PenPoint& from, const PenPoint& to, double share) {
  PenPoint point = share < 0.5 ? from : to;
  point.at = from.at + (to.at - from.at) * share;
  point.radius = std::lerp(from.radius, to.radius, static_cast<float>(share));
  return point;
}

}  // namespace

std::vector<PenLine> Flourish::drawn(PenLine line, int begin, const Style& style) {
  const bool is_sharp = style.corners == Corners::sharp;
  if (!corners_ && (is_sharp || style.overshoot > 0)) corners_ = corners_on_screen(stroke_, stage_.aspect());
  if (is_sharp) sharpen(line, begin);
  shake(line, begin, stage_.pixels(style.wobble));
  std::vector<PenLine> lines;
  if (style.overshoot > 0) add_overshoots(line, begin, stage_.pixels(style.overshoot), lines);
  if (is_sharp) add_mitres(line, begin, style, lines);
  if (style.is_dashed()) {
    add_dashes(line, begin, style, lines);
  } else {
    lines.push_back(std::move(line));
  }
  return lines;
}

std::vector<kernels::Point> Flourish::noise(double size, std::uint32_t seed) const {
  // It is smooth, so every other point will do.
  std::vector<kernels::Point> raw(course_.size()), even(course_.size());
  for (int i = 0; i < course_.size(); ++i) {
    const kernels::StrokePoint& point = stroke_.points[i];
    raw[i] = i % 2 == 1 ? raw[i - 1] : space_.noise(point.at, side_of_(point), size * stage_.scale, seed);
  }
  const int reach = course_.points_in(noise_reach);
  for (int i = 0; i < course_.size(); ++i) {
    for (int by = -reach; by <= reach; ++by)
      even[i] = even[i] + raw[course_.step(i, by)] * ((reach + 1.0 - std::abs(by)) / ((reach + 1) * (reach + 1)));
  }
  return even;
}

const PenPoint* Flourish::point_of(const PenLine& line, int begin, int i) const {
  const int place = stroke_.closed ? course_.step(i, -begin) : i - begin;
  return place >= 0 && place < std::ssize(line.points) ? &line.points[place] : nullptr;
}

void Flourish::sharpen(PenLine& line, int begin) const {
  std::map<int, kernels::Point> moved;
  for (const Corner& corner : *corners_) {
    for (int i = corner.first + 1; i < corner.last; ++i) {
      const kernels::Point end = stroke_.points[course_.step(i < corner.index ? corner.first : corner.last, 0)].at;
      const double share = 1.0 * std::abs(i - corner.index) / (corner.last - corner.index);
      moved[course_.step(i, 0)] = in_pixels(corner.apex) * (1 - share) + end * share;
    }
  }
  for (int n = 0; n < std::ssize(line.points); ++n) {
    if (const auto found = moved.find(course_.step(begin, n)); found != moved.end()) line.points[n].at = found->second;
  }
}

void Flourish::shake(PenLine& line, int begin, double wobble) {
  if (wobble > 0 && strays_.empty()) strays_ = noise(stray_size, hand_.seed_at(stage_));
  if (hand_.grain > 0 && pressures_.empty()) pressures_ = noise(pressure_size, hand_.seed_at(stage_) + 2);
  for (int n = 0; n < std::ssize(line.points) && (wobble > 0 || hand_.grain > 0); ++n) {
    const int i = course_.step(begin, n);
    PenPoint& point = line.points[n];
    if (wobble > 0) point.at = point.at + in_pixels(strays_[i] * wobble);
    if (hand_.grain > 0) point.radius *= static_cast<float>(1 + 0.8 * hand_.grain * pressures_[i].x);
  }
}

void Flourish::add_overshoots(const PenLine& line, int begin, double length, std::vector<PenLine>& out) const {
  length = std::min(length, longest_overshoot * course_.length());
  // It leaves the line where the corner starts to round off, and lifts from the paper as it goes.
  const auto add = [&](int from, kernels::Point way, double to_corner, double past) {
    const PenPoint* start = point_of(line, begin, from);
    if (start == nullptr) return;
    PenLine tail{{*start, *start, *start}};
    const double rounded = to_corner * std::min(past, 1.0);
    tail.points[1].at = start->at + in_pixels(way * (rounded + 0.4 * past));
    tail.points[2].at = start->at + in_pixels(way * (rounded + past));
    tail.points[2].radius *= 0.25f;
    out.push_back(std::move(tail));
  };
  const std::vector<Corner>& corners = *corners_;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Corner& corner = corners[i];
    const auto run_on = [&](int from, kernels::Point way, const Corner& other_end) {
      const kernels::Point start = stroke_.points[course_.step(from, 0)].at;
      const double side = &other_end != &corner ? kernels::length(other_end.apex - corner.apex) : course_.length();
      add(from, way, dot(corner.apex - kernels::Point{start.x * stage_.aspect(), start.y}, way),
          std::min(length, longest_overshoot * side));
    };
    run_on(corner.first, corner.in, corners[(i + corners.size() - 1) % corners.size()]);
    run_on(corner.last, corner.out * -1, corners[(i + 1) % corners.size()]);
  }
  // Where it ends on another line, it crosses that a little.
  const int last = course_.size() - 1;
  if (!stroke_.closed && !stroke_.first_is_free) add(0, course_.direction(0) * -1, 0, length / 2);
  if (!stroke_.closed && !stroke_.last_is_free) add(last, course_.direction(last), 0, length / 2);
}

/// A mitre is what a round joint lacks: a wedge from where the line's two edges leave the joint, to where they meet.
void Flourish::add_mitres(const PenLine& line, int begin, const Style& style, std::vector<PenLine>& out) const {
  for (const Corner& corner : *corners_) {
    const PenPoint* apex = point_of(line, begin, corner.index);
    if (apex == nullptr || corner.mitre() > kernels::mitre_limit) continue;
    if (style.is_dashed()) {
      const double period = stage_.pixels(style.dash[0] + style.dash[1]);
      if (std::fmod(course_.travelled(corner.index), period) > stage_.pixels(style.dash[0])) continue;
    }
    const double sine = 1 / corner.mitre();
    PenLine wedge{{*apex, *apex}};
    wedge.points[0].at = apex->at + in_pixels(corner.outward() * (apex->radius * sine));
    wedge.points[0].radius *= static_cast<float>(std::sqrt(1 - sine * sine));
    wedge.points[1].at = apex->at + in_pixels(corner.outward() * (apex->radius / sine));
    wedge.points[1].radius = 0;
    out.push_back(std::move(wedge));
  }
}

/// A dash's length includes its round ends, so one that is no longer than the line is wide is a dot.
void Flourish::add_dashes(const PenLine& line, int begin, const Style& style, std::vector<PenLine>& out) const {
  const double on = stage_.pixels(style.dash[0]), period = std::max(on + stage_.pixels(style.dash[1]), 0.5);
  std::vector<double> along;
  for (int i = begin; i < begin + std::ssize(line.points); ++i)
    along.push_back(i < course_.size() ? course_.travelled(i) : course_.length());
  const auto after = [&](double place) {
    return std::clamp(std::ranges::upper_bound(along, place) - along.begin(), std::ptrdiff_t{1}, std::ssize(along) - 1);
  };
  const auto point_at = [&](double place) {
    const std::ptrdiff_t next = after(place);
    const double share = (place - along[next - 1]) / std::max(along[next] - along[next - 1], 1e-9);
    return partway(line.points[next - 1], line.points[next], std::clamp(share, 0.0, 1.0));
  };
  for (auto dash = static_cast<int>(along.front() / period); dash * period <= along.back(); ++dash) {
    const double cap = std::min<double>(point_at(dash * period).radius, on / 2);
    const double from = std::max(dash * period + cap, along.front()),
                 to = std::min(dash * period + on - cap, along.back());
    if (from > to + 1e-6) continue;
    PenLine& piece = out.emplace_back(PenLine{{point_at(from)}});
    for (std::ptrdiff_t i = after(from); i < after(to); ++i) piece.points.push_back(line.points[i]);
    piece.points.push_back(point_at(to));
  }
}

}  // namespace limn::ink
