#pragma once

#include <fmt/core.h>

#include "tests/support/images.h"
#include "tests/support/program.h"

namespace limn::test {

/// in/a.0001.exr and so on: noise that differs from frame to frame.
inline void save_shot(const Workspace& work, const std::vector<int>& frames, int size = 24) {
  for (const int frame : frames) {
    const auto seed = static_cast<unsigned>(frame) * 4;
    save(work / fmt::format("in/a.{:04}.exr", frame),
         {{{0, 0, size, size}, rgba({noise(seed), noise(seed + 1), noise(seed + 2)})}});
  }
}

inline const Words blur_shot{"blur", "in/a.####.exr", "-o", "out/b.####.exr"};

}  // namespace limn::test
