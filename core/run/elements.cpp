#include "core/run/elements.h"

#include "core/base/text.h"
#include "core/load/names.h"
#include "kernels/image/parallel.h"

namespace limn {
namespace {

kernels::Rgba as_written(const Picture& picture, const OutputColor& color) {
  Picture copy = picture.copy();
  color.prepare(copy, true);
  return std::move(copy.color);
}

/// The effect's own alpha, unless an over with that would miss the alpha that the effect left, as after a blur.
float alpha_between(float before, float after, float own) {
  constexpr float rounding = 1e-5f;  // Nearly opaque, solving for alpha would divide one rounding error by another.
  const float gap = 1 - before;
  if (gap <= rounding || std::abs(before + own * gap - after) <= rounding) return std::clamp(own, 0.0f, 1.0f);
  return std::clamp((after - before) / gap, 0.0f, 1.0f);
}

/// Turns `before` into what, laid over it, gives `after`.
void solve_over(kernels::Rgba& before, const kernels::Rgba& after, const Plane& coverage) {
  const Box& box = coverage.box();
  kernels::for_each_row(box, [&](int y) {
    const kernels::RgbaRow row = at(before, box.x0, y);
    for (int i = 0; i < box.width(); ++i) {
      const float alpha = row[3][i] = alpha_between(row[3][i], after[3].row(y)[i], coverage.row(y)[i]);
      for (int c = 0; c < 3; ++c) row[c][i] = after[c].row(y)[i] - row[c][i] * (1 - alpha);
    }
  });
}

void warn_of_lost_layers(const Look::Steps& steps, Warnings& warnings) {
  std::vector<std::string> isolated;
  for (const Step& step : steps) {
    if (step.is_isolated()) isolated.push_back(step.name());
  }
  if (isolated.size() < 2) return;
  warnings.warn(
      fmt::format("{} are isolated, and each replaces what came before, so only {} is in the picture; for a layer of "
                  "each, drop isolate and give --elements",
                  list_some(isolated), isolated.back()));
}

}  // namespace

void check_layers(const Job& job, const io::Format& format, Warnings& warnings) {
  const Look::Steps& steps = job.look.steps();
  if (job.elements && job.look.is_isolated())
    throw usage_error("--elements and --isolate both take the look apart from the frame; drop one");
  if (!format.has_alpha && (job.look.is_isolated() || std::ranges::any_of(steps, &Step::is_isolated)))
    throw usage_error("--isolate needs alpha, which {} cannot hold; write PNG or EXR", format.name);
  if (job.elements && format.name != "exr")
    throw usage_error("--elements needs EXR output: {} has no named layers, and elements need negative values",
                      format.name);
  if (!job.elements) warn_of_lost_layers(steps, warnings);
}

std::vector<std::string> element_names(const Look::Steps& steps) {
  constexpr std::size_t longest = 253;         // OpenEXR's 255 bytes, less ".R".
  std::set<std::string> taken{"rgb", "rgba"};  // What compositors call the picture itself.
  std::vector<std::string> names;
  for (const Step& step : steps) {
    const std::string& name = names.emplace_back(step.name());
    if (name.size() > longest || std::any_of(name.begin(), name.end(), [](unsigned char c) { return c < ' '; }))
      throw usage_error("--elements: a layer's name must be plain text of at most {} bytes; rename '{}'", longest,
                        name);
    if (is_name_of_a_pass(name))
      throw usage_error("--elements: a layer named '{}' would be read back as a pass; give the effect another name",
                        name);
    if (!taken.insert(lower_case(name)).second)
      throw usage_error("--elements: the layer name '{}' is taken; give each effect a name of its own in the recipe",
                        name);
  }
  return names;
}

StepWatcher element_keeper(const Picture& picture, const OutputColor& color, std::vector<kernels::Rgba>& elements) {
  const auto latest = std::make_shared<kernels::Rgba>(as_written(picture, color));
  return [latest, &color, &elements](const Picture& after, const Plane& coverage) {
    elements.push_back(std::exchange(*latest, as_written(after, color)));
    solve_over(elements.back(), *latest, coverage);
  };
}

}  // namespace limn
