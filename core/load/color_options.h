#pragma once

#include <filesystem>

#include "core/base/param.h"
#include "core/io/color_config.h"
#include "core/scene/picture.h"

namespace limn {

enum class WorkingSpace { stored, linear };

/// How colour is taken in and given out.
struct ColorOptions {
  std::optional<WorkingSpace> working_space;
  std::optional<AlphaKind> input_alpha;
  std::string input_colorspace, ocio_display, ocio_view, ocio_look;
  double exposure = 0;  ///< In stops.
  std::filesystem::path ocio_config;
  bool strict = false;

  Params params();
  /// Null unless the options call for OpenColorIO. This and input_space throw a usage Error.
  std::shared_ptr<const io::ColorConfig> config() const;
  /// What --input-colorspace says, if it is given.
  std::optional<ColorSpace> input_space() const;
};

}  // namespace limn
