#include "core/effects/ink/svg.h"

#include <cmath>

#include "core/base/xml.h"
#include "core/effects/ink/svg_path.h"

namespace limn::ink {
namespace {

using kernels::PenPoint;
using Points = std::span<const PenPoint>;

/// How far an edge may move, in pixels, for a simpler path.
constexpr double tolerance = 0.06;
/// In points. It bounds the cost of simplifying.
constexpr int longest_piece = 1024;
/// A path has one colour and opacity, so a line is cut where either drifts by this much of its range.
constexpr float color_drift = 0.05f;
/// A line's peak, under a blur of sigma 1, is about this share of its width.
constexpr double peak_under_blur = 0.335;

Rgb displayed(Rgb color) {
  for (float& channel : color) channel = std::clamp(channel, 0.0f, 1.0f);
  return color;
}

std::string hex(const Rgb& color) {
  const auto level = [&](int c) { return std::lround(color[c] * 255); };
  return fmt::format("#{:02x}{:02x}{:02x}", level(0), level(1), level(2));
}

std::string opacity_attribute(float opacity) { return opacity < 1 ? fmt::format(" opacity=\"{:.4g}\"", opacity) : ""; }

/// In pixel heights from the display window's corner, with sRGB colours. What is blurred, and so faint, becomes thin.
std::vector<PenPoint> on_page(const Stage& stage, std::vector<PenPoint> points) {
  const Box& display = stage.scene.display;
  for (PenPoint& point : points) {
    const double peak = point.softness > 0 ? std::min(1.0, 2 * point.radius * peak_under_blur / point.softness) : 1;
    point = {{(point.at.x + 0.5 - display.x0) * stage.aspect(), point.at.y + 0.5 - display.y0},
             static_cast<float>(point.radius * peak),
             0,
             displayed(stage.to_srgb(point.color)),
             point.opacity};
  }
  return points;
}

/// How many points, at least two, can be drawn in one colour.
std::size_t alike_in_color(Points points) {
  const auto differs = [&](const PenPoint& point) {
    const auto drift = [&](int c) { return std::abs(point.color[c] - points.front().color[c]); };
    return std::max({drift(0), drift(1), drift(2), std::abs(point.opacity - points.front().opacity)}) > color_drift;
  };
  return std::find_if(points.begin() + 2, points.end(), differs) - points.begin();
}

/// The opacity is given as a share of the group's.
std::string path_element(Points whole, float of_group) {
  const float opacity = whole[whole.size() / 2].opacity / of_group;
  const std::string color = hex(whole[whole.size() / 2].color);
  std::vector<PenPoint> points(whole.begin(), whole.end());
  for (PenPoint& point : points) point = {point.at, point.radius};
  const auto [thinnest, widest] = std::ranges::minmax(points, {}, &PenPoint::radius);
  if (widest.radius <= 0 || opacity <= 0) return "";
  points = simplified(points, tolerance, longest_piece);
  if (widest.radius - thinnest.radius > tolerance)
    return fmt::format("<path fill=\"{}\"{} d=\"{}\"/>\n", color, opacity_attribute(opacity), outline_path(points));
  return fmt::format("<path stroke=\"{}\" stroke-width=\"{:.3g}\"{} d=\"{}\"/>\n", color,
                     thinnest.radius + widest.radius, opacity_attribute(opacity), centre_path(points));
}

/// A line in the overscan, or in a panorama's margins, may not.
bool shows_on(const Box& display, const kernels::PenLine& line, double aspect) {
  return std::ranges::any_of(line.points, [&](const PenPoint& point) {
    const double reach = point.radius / std::min(aspect, 1.0) + 2;
    return point.at.x > display.x0 - reach && point.at.x < display.x1 + reach && point.at.y > display.y0 - reach &&
           point.at.y < display.y1 + reach;
  });
}

std::string path_elements(const Stage& stage, const kernels::PenLine& line, float opacity) {
  const std::vector<PenPoint> points = on_page(stage, line.points);
  std::string text;
  for (Points rest = points; rest.size() >= 2;) {
    const std::size_t count = alike_in_color(rest);
    text += path_element(rest.first(count), opacity);
    rest = rest.subspan(count - 1);
  }
  return text;
}

/// Inkscape shows the label, and other editors and browsers the data-name or the title.
std::string named_group(const std::string& name, const std::string& content) {
  return fmt::format("<g data-name=\"{0}\" inkscape:label=\"{0}\"><title>{0}</title>\n{1}</g>\n", xml_text(name),
                     content);
}

std::string name_of(const Scene& scene, Id object) {
  const auto name = scene.names.find(object);
  return name != scene.names.end() ? name->second : std::to_string(object);
}

/// One source's paths, by object, in the order in which those come up.
struct SourceGroup {
  LineKind source;
  std::vector<Id> objects{};
  std::map<Id, std::string> paths{};

  void add(Id object, const std::string& more) {
    if (!paths.contains(object)) objects.push_back(object);
    paths[object] += more;
  }

  std::string element(const Scene& scene) const {
    std::string content;
    for (const Id object : objects)
      content += object == 0 ? paths.at(object) : named_group(name_of(scene, object), paths.at(object));
    return named_group(std::string(kernels::line_kind_names[index_of(source)]), content);
  }
};

std::string paper(const Stage& stage, const Color& color) {
  return fmt::format("<rect width=\"{}\" height=\"{}\" fill=\"{}\"{}/>\n", stage.scene.display.width(),
                     stage.scene.display.height(), hex(displayed(color.is_srgb ? color.rgb : stage.to_srgb(color.rgb))),
                     opacity_attribute(color.opacity));
}

/// A filter that takes ink away as Hand::add_grain does, by SVG's own noise.
std::string with_grain(const Stage& stage, const Hand& hand, const std::string& lines) {
  if (hand.grain == 0) return lines;
  const std::uint32_t seed = hand.seed_at(stage) / 16 % 10007;
  return fmt::format(
      "<filter id=\"grain-{0}-{1:.3f}\" filterUnits=\"userSpaceOnUse\" x=\"0\" y=\"0\" width=\"{3}\" height=\"{4}\">"
      "<feTurbulence type=\"fractalNoise\" baseFrequency=\"{2:.3g}\" seed=\"{0}\"/>"
      "<feComponentTransfer><feFuncA type=\"table\" tableValues=\"1 1 {5:.3f} {5:.3f}\"/></feComponentTransfer>"
      "<feComposite in=\"SourceGraphic\" operator=\"in\"/></filter>\n<g filter=\"url(#grain-{0}-{1:.3f})\">\n{6}</g>\n",
      seed, hand.grain, 0.6 / std::max(stage.scale / 2, 0.8), stage.scene.display.width(), stage.scene.display.height(),
      1 - hand.grain, lines);
}

}  // namespace

std::string svg_of(const Stage& stage, const std::vector<LabelledLine>& lines, const std::optional<Color>& background,
                   const Hand& hand) {
  float opacity =
      lines.empty() ? 1 : 0;  // The greatest goes on the whole, so that lines do not darken where they meet.
  for (const LabelledLine& labelled : lines)
    opacity = std::max(opacity, std::ranges::max(labelled.line.points, {}, &PenPoint::opacity).opacity);
  std::vector<SourceGroup> groups;
  for (std::size_t from_bottom = lines.size(); from_bottom-- > 0;) {
    const auto& [label, line] = lines[from_bottom];
    if (!shows_on(stage.scene.display, line, stage.aspect())) continue;
    auto group = std::ranges::find(groups, label.source, &SourceGroup::source);
    if (group == groups.end()) group = groups.insert(group, {label.source});
    group->add(label.object, path_elements(stage, line, opacity));
  }
  std::string text = fmt::format(
      "<g xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\" fill=\"none\" stroke-linecap=\"round\" "
      "stroke-linejoin=\"round\"{}{}>\n",
      opacity_attribute(opacity),
      stage.aspect() != 1 ? fmt::format(" transform=\"scale({} 1)\"", 1 / stage.aspect()) : "");
  for (const SourceGroup& group : groups) text += group.element(stage.scene);
  return (background ? paper(stage, *background) : "") + with_grain(stage, hand, text + "</g>\n");
}

}  // namespace limn::ink
