#include "core/effects/ink/steadying.h"

#include <deque>

#include "core/effects/ink/sheet.h"
#include "kernels/lines/steady.h"

namespace limn::ink {

namespace {

std::vector<kernels::FrameLines> followed(const std::deque<const Stage*>& frames,
                                          std::span<const SharedStrokes> found) {
  std::vector<kernels::FrameLines> lines(frames.size());
  for (std::size_t k = frames.size(); k-- > 0;) {
    const Scene& scene = frames[k]->scene;
    lines[k] = {found[k].get(), &scene.motion->to_previous, &scene.motion->to_next,
                scene.depth ? &scene.depth->z : nullptr,
                frames[k]->recall(found[k], [&] { return shared(kernels::LineIndex(*found[k], scene.canvas)); })};
  }
  const auto sightings = [&](std::size_t k, int way) {
    return frames[k]->recall(std::tuple(found[k], found[k + way], way),
                             [&] { return shared(sightings_of(lines[k], lines[k + way], way)); });
  };
  for (std::size_t k = frames.size(); --k > 0;) {
    lines[k].in_previous = sightings(k, -1);
    lines[k - 1].in_next = sightings(k - 1, 1);
  }
  return lines;
}

}  // namespace

SharedStrokes steady_strokes(const Stage& stage, int reach, const std::function<SharedStrokes(const Stage&)>& find) {
  std::deque<const Stage*> frames{&stage};
  int now = 0;
  for (; now < reach && stage.neighbour(-now - 1) != nullptr; ++now) frames.push_front(stage.neighbour(-now - 1));
  for (int k = 1; k <= reach && stage.neighbour(k) != nullptr; ++k) frames.push_back(stage.neighbour(k));
  if (frames.size() == 1) return find(stage);

  std::vector<SharedStrokes> found(frames.size());
  // The latest first: another thread may still be at work on those before it.
  for (std::size_t k = frames.size(); k-- > 0;) found[k] = find(*frames[k]);
  return stage.recall(found,
                      [&] { return shared(steadied(followed(frames, found), now, Sheet(stage).passes().canvas)); });
}

}  // namespace limn::ink
