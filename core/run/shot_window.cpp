#include "core/run/shot_window.h"

namespace limn {

ShotWindow::ShotWindow(const Job& job, const OutputPlan* plan, const ShotInputs& shot, Warnings& warnings)
    : job_(job), plan_(plan), shot_(shot), warnings_(warnings) {}

void ShotWindow::move_to(int frame) {
  const int reach = job_.look.neighbours();
  const std::vector<Source> sources = reach > 0 ? job_.sources() : std::vector<Source>();
  const auto file_of = [&](const std::filesystem::path& name, int number) { return shot_.resolver(number)(name); };
  current_ = frame;
  const auto earlier = std::exchange(tasks_, {});
  for (int number = frame - reach; number <= frame + reach; ++number) {
    if (number != frame && !is_neighbour(number, frame, shot_.name(), sources, file_of)) continue;
    const FrameSource source{shot_.input(number), shot_.resolver(number), job_.passes, job_.color};
    tasks_[number] = earlier.contains(number) ? earlier.at(number)
                                              : std::make_shared<FrameTask>(job_, plan_, source, number, warnings_);
  }
}

std::optional<Scene> ShotWindow::scene(int frame, const Needs& needs) {
  const auto task = tasks_.find(frame);
  return task != tasks_.end() ? std::optional(task->second->scene(needs)) : std::nullopt;
}

}  // namespace limn
