// A step that asks for the frames around its own.
#include <doctest/doctest.h>

#include <atomic>

#include "core/run/pipeline.h"
#include "kernels/image/parallel.h"
#include "tests/support/images.h"
#include "tests/support/program.h"

namespace core_neighbours {

using namespace limn;
using namespace limn::test;

namespace {

std::atomic<int> times_made = 0;

/// Paints column 2 + k with the depth of the frame k later, and columns 5 to 8 with its own motion.
class Echo final : public Effect {
 public:
  Params params() override { return {}; }
  bool needs_selection() const override { return false; }
  void want(Needs& needs, const SelectionRequest&, bool) const override {
    needs.require(Pass::depth, "echo");
    needs.require(Pass::motion, "echo");
    needs.neighbours = 2;
  }

  Layer draw(const Stage& stage) const override {
    Layer layer;
    const auto paint = [&](int x, float value) {
      layer.coats.push_back(flat_coat(shared(Plane({x, 0, x + 1, 1}, 1.0f)), {value, 0, 0}, 1));
    };
    for (int offset = -2; offset <= 2; ++offset) {
      const Stage* other = offset == 0 ? &stage : stage.neighbour(offset);
      paint(2 + offset, other != nullptr ? slow_depth(*other) : 0);
    }
    for (int axis = 0; axis < 2; ++axis) {
      paint(5 + axis, *stage.scene.motion->to_previous[axis].at(0, 0));
      paint(7 + axis, *stage.scene.motion->to_next[axis].at(0, 0));
    }
    return layer;
  }

 private:
  static float slow_depth(const Stage& stage) {
    return stage.recall(stage.scene.depth, [&] {
      ++times_made;
      kernels::parallel_ranges(0, 64, 1, [](int, int) { static_cast<void>(Plane::scratch(256, 256).copy()); });
      return *stage.scene.depth->z.at(0, 0);
    });
  }
};

void run(const Workspace& work, const ShotOptions& options) {
  static const EffectType echo{"echo", "", "", make_effect<Echo>};
  Job job;
  job.look = Look({{&echo}});
  Warnings warnings([](const std::string&) {});
  times_made = 0;
  Pipeline(job, work / "a.#.exr", work / "b.#.exr", options, warnings).run([](const FrameReport& report) {
    CHECK(report.error.empty());
  });
}

std::vector<float> columns(const Workspace& work, const std::string& name) {
  const Image image = load(work / name);
  std::vector<float> values(9);
  for (int x = 0; x < 9; ++x) values[x] = image("R", x, 0);
  return values;
}

}  // namespace

TEST_CASE("neighbours are the frames on disk, whichever are drawn, and each one's slow work is done once") {
  const Workspace work;
  for (const int frame : {1, 2, 3, 4, 5, 6, 7, 8, 10}) {
    TestPart part{{0, 0, 16, 4}, rgba({constant(0), constant(0), constant(0)})};
    part.channels.insert(part.channels.end(), {{"Z", constant(static_cast<float>(frame))},
                                               {"Vector.X", constant(1)},
                                               {"Vector.Y", constant(2)},
                                               {"Vector.Z", constant(3)},
                                               {"Vector.W", constant(4)}});
    save(work / fmt::format("a.{}.exr", frame), {part});
  }
  work.write("a.11.exr", "");  // A renderer's placeholder.
  ShotOptions options;
  options.frames = {1, 2, 3, 4, 5, 6, 7, 8, 10};
  run(work, options);
  CHECK(times_made == 9);
  CHECK(columns(work, "b.1.exr") == std::vector<float>{0, 0, 1, 2, 3, 1, -2, -3, 4});
  CHECK(columns(work, "b.8.exr") == std::vector<float>{6, 7, 8, 0, 10, 1, -2, -3, 4});
  CHECK(columns(work, "b.10.exr") == std::vector<float>{8, 0, 10, 0, 0, 1, -2, -3, 4});

  const std::string whole = work.read("b.4.exr");
  options.frames = {4};
  run(work, options);
  CHECK(times_made == 5);
  CHECK((work.read("b.4.exr") == whole));
}

}  // namespace core_neighbours
