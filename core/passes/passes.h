#pragma once

#include "core/passes/objects.h"
#include "core/passes/pictures.h"
#include "core/passes/surfaces.h"

namespace limn {

/// Everything that can be read for one frame. Ask each member for what is needed, then call files.read_queued().
struct Passes {
  FrameFiles files;
  Pictures pictures;
  Surfaces surfaces{files};
  Objects objects{files};

  /// The options and warnings must outlive the object.
  Passes(const std::filesystem::path& input, FrameFiles::Resolver resolve, const PassOptions& passes,
         const ColorOptions& color, Warnings& warnings)
      : files(input, std::move(resolve), passes, warnings), pictures(files, color) {}
  Passes(const Passes&) = delete;
  Passes& operator=(const Passes&) = delete;
};

}  // namespace limn
