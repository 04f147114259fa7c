#include "core/run/memory_check.h"

#include "core/load/frame_files.h"
#include "core/run/memory_budget.h"

namespace limn {
namespace {

/// 0 if no frame can be opened. Those are left to fail by themselves.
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

}  // namespace

void check_neighbours_fit(const Job& job, const ShotInputs& shot, std::int64_t bytes, Warnings& warnings) {
  const int neighbours = job.look.neighbours();
  if (bytes == 0 || neighbours == 0 || !shot.is_sequence()) return;
  constexpr std::int64_t program_bytes = 48 << 20;  // With its libraries, and the heaps of its threads.
  const std::int64_t needed = program_bytes + busy_frame_bytes(pixels_of(job, shot, warnings), true) * (1 + neighbours);
  if (needed > bytes) {
    throw usage_error("--steady {} holds {} frames at once, and needs --memory {}M", neighbours, 2 * neighbours + 1,
                      (needed >> 20) + 1);
  }
}

}  // namespace limn
