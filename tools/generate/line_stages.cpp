// Usage: limn_line_stages CHECKOUT FOLDER
// Draws the pictures of docs/lines.md that show what the line finder holds between its stages, enlarged.
#include "core/io/output_file.h"
#include "core/load/loader.h"
#include "core/scene/reading.h"
#include "kernels/lines/arc_fitting.h"
#include "kernels/lines/borders.h"
#include "kernels/lines/hysteresis.h"
#include "kernels/lines/line_raster.h"
#include "kernels/lines/steps.h"
#include "kernels/lines/turns.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

const Box shown{395, 285, 595, 435};  // The knight's belt.
constexpr int zoom = 3;

void save(const fs::path& file, const Plane& plane) {
  const io::Part layout{"", plane.box(), plane.box(), {{"Y", io::SampleType::uint8}}};
  io::write_file(file, io::encode_image({"png"}, std::array{io::part_from_views(layout, {plane.view()})}));
}

/// Each point is as wide as it is strong.
Plane drawn(const kernels::Strokes& strokes) {
  std::vector<kernels::PenLine> lines;
  for (const kernels::Stroke& stroke : strokes) {
    kernels::PenLine& line = lines.emplace_back();
    for (int i = 0; i <= stroke.size(); ++i)
      line.points.push_back({(stroke[i].at - kernels::centre_of({shown.x0, shown.y0})) * zoom, stroke[i].strength});
  }
  Plane paper({0, 0, shown.width() * zoom, shown.height() * zoom}, 1.0f);
  const kernels::LineRaster raster(lines, paper.box(), 1);
  raster.draw(raster.box().y0, raster.box().y1, [&](int y, const float* alpha, auto&) {
    for (int i = 0; i < raster.box().width(); ++i) *paper.at(raster.box().x0 + i, y) = 1 - alpha[i];
  });
  return paper;
}

Scene load(const fs::path& file) {
  const PassOptions passes;
  const ColorOptions color;
  Warnings warnings([](const std::string&) {});
  Needs needs;
  needs.passes = {Pass::objects, Pass::depth, Pass::normals};
  return Loader({file, std::identity(), passes, color}, warnings).load(needs);
}

void draw_stages(const fs::path& root, const fs::path& folder) {
  save(folder / "stage-visibility.png", reading_view(load(root / "bench/frames/fog.exr"), "visibility"));
  save(folder / "stage-softness.png", reading_view(load(root / "bench/frames/figure_defocus.exr"), "softness"));

  const Scene knight = load(root / "examples/renders/knight.exr");
  const Reading reading = read_objects(knight, knight.objects(""));
  const kernels::LineSettings settings;
  kernels::Strokes strokes = trace_steps(kernels::Relief(*knight.depth, {}), static_cast<float>(settings.depth_step));
  std::ranges::move(trace_turns(knight.normals->xyz, {settings.crease_angle}), std::back_inserter(strokes));
  save(folder / "stage-borders.png", drawn(trace_shapes(reading.strata.front())));
  save(folder / "stage-traces.png", drawn(strokes));
  for_each_stroke(strokes, kernels::apply_hysteresis);
  save(folder / "stage-hysteresis.png", drawn(strokes));
  for (kernels::Stroke& stroke : strokes) fade_short_stretches(stroke, knight.canvas);
  save(folder / "stage-length.png", drawn(strokes));
  for_each_stroke(strokes, kernels::fit_arcs);
  save(folder / "stage-arcs.png", drawn(strokes));

  const kernels::LinePasses passes{
      .objects = reading.strata, .depth = knight.depth.get(), .normals = &knight.normals->xyz, .frame = knight.canvas};
  save(folder / "stage-strokes.png", drawn(find_strokes(passes, settings)));
}

}  // namespace
}  // namespace limn

int main(int count, char** words) {
  if (count != 3) return 2;
  limn::draw_stages(words[1], words[2]);
}
