#include "core/run/memory_check.h"

#include "core/load/frame_files.h"
#include "core/run/memory_budget.h"
#include "core/run/shot_window.h"

namespace limn {
namespace {

/// 0 if no frame can be opened.
std::int64_t pixels_of(const Job& job, const ShotInputs& shot, Warnings& warnings) {
  for (const int frame : shot.frames()) {
    try {
      return FrameFiles(shot.input(frame), shot.resolver(frame), job.passes, warnings).canvas().area();
    } catch (const Error&) {
      continue;
    }
  }
  return 0;
}

/// The most that any frame of the shot has on disk, on both sides together.
int most_neighbours(const Job& job, const ShotInputs& shot, Warnings& warnings) {
  ShotWindow window(job, nullptr, shot, warnings);
  int most = 0;
  for (const int frame : shot.frames()) {
    if (most == 2 * job.look.neighbours()) break;
    window.move_to(frame);
    most = std::max(most, window.size() - 1);
  }
  return most;
}

}  // namespace

void check_neighbours_fit(const Job& job, const ShotInputs& shot, std::int64_t bytes, Warnings& warnings) {
  constexpr std::int64_t program_bytes = 48 << 20;  // With its libraries, and the heaps of its threads.
  const int neighbours = bytes > 0 ? most_neighbours(job, shot, warnings) : 0;
  const std::int64_t busy = neighbours > 0 ? busy_frame_bytes(pixels_of(job, shot, warnings), true) : 0;
  const std::int64_t needed = program_bytes + busy + neighbours * neighbour_bytes(busy);
  if (busy > 0 && needed > bytes)
    throw usage_error("--steady holds {} frames at once, and needs --memory {}M", neighbours + 1, (needed >> 20) + 1);
}

}  // namespace limn
