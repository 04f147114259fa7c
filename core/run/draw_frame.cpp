#include "core/run/draw_frame.h"

namespace limn {
namespace {

/// Calls visit(step, its scene, those of its neighbours). A frame of another size is from another shot.
void for_each_step(const Look& look, int frame, Footage& footage, const Picture& picture, bool wants_names,
                   const auto& visit) {
  const std::shared_ptr<const Look::Steps> steps = look.at(frame, picture.encoding.space);
  for (const Step& step : *steps) {
    Needs needs = step.needs();
    needs.names = wants_names;
    const auto scene_at = [&](int number) {
      std::optional<Scene> found = footage.scene(number, needs);
      if (found) found->frame = number;
      return found;
    };
    const Scene scene = scene_at(frame).value();
    Neighbours neighbours;
    // The latest first: another thread may still be reading those before it.
    for (int offset = needs.neighbours; offset >= -needs.neighbours; --offset) {
      std::optional<Scene> other = offset != 0 ? scene_at(frame + offset) : std::nullopt;
      if (other && other->display == scene.display) neighbours.emplace(offset, std::move(*other));
    }
    visit(step, scene, neighbours);
  }
}

}  // namespace

void draw_frame(const Look& look, int frame, Footage& footage, Picture& picture, const OutputColor* output,
                const StepWatcher& watch) {
  std::optional<Picture> alone;
  if (look.is_isolated()) alone = picture.transparent();
  for_each_step(look, frame, footage, picture, false,
                [&](const Step& step, const Scene& scene, const Neighbours& neighbours) {
                  if (step.is_after_view() && output != nullptr) {
                    output->show(picture);
                    if (alone) output->show(*alone);
                  }
                  Plane coverage;
                  step.apply(scene, picture, neighbours, watch ? &coverage : nullptr, alone ? &*alone : nullptr);
                  if (watch) watch(picture, coverage);
                });
  if (alone) picture = std::move(*alone);
}

std::string draw_frame_as_svg(const Look& look, int frame, Footage& footage, const Picture& picture) {
  std::string text =
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">{2})",
                  picture.display.width(), picture.display.height(), '\n');
  for_each_step(look, frame, footage, picture, true,
                [&](const Step& step, const Scene& scene, const Neighbours& neighbours) {
                  text += step.svg(scene, picture, neighbours);
                });
  return text + "</svg>\n";
}

bool is_neighbour(int frame, int current, const std::filesystem::path& input, const std::vector<Source>& sources,
                  const std::function<std::filesystem::path(const std::filesystem::path& name, int frame)>& file_of) {
  std::vector<std::filesystem::path> names{input};
  for (const Source& source : sources) {
    if (!source.file.empty()) names.emplace_back(source.file);
  }
  bool has_its_own = false;
  for (const std::filesystem::path& name : names) {
    const std::filesystem::path file = file_of(name, frame);
    if (file == file_of(name, current)) continue;
    std::error_code absent;
    if (std::filesystem::file_size(file, absent) == 0 || absent) return false;
    has_its_own = true;
  }
  return has_its_own;
}

}  // namespace limn
