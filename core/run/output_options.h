#pragma once

#include "core/base/warnings.h"
#include "core/io/color_config.h"
#include "core/io/formats.h"
#include "core/io/general_route.h"
#include "core/load/color_options.h"
#include "core/run/kept_metadata.h"

namespace limn {

struct OutputOptions {
  std::string format_name, compression;
  std::optional<io::SampleType> type;
  std::optional<KeptMetadata> metadata;
  bool keep_passes = false, overwrite_input = false, dither = false;

  Params params();
};

/// How every frame of a run is written.
struct OutputPlan {
  const io::Format* format = nullptr;
  OutputOptions options;
  std::shared_ptr<const io::ColorConfig> config;  ///< Null unless display files go through a view.
  io::ViewRequest view;                           ///< Its gain, from --exposure, applies without a config too.

  /// Throws a usage Error if the options do not fit each other or the output's name.
  OutputPlan(const std::filesystem::path& output, OutputOptions output_options, const ColorOptions& color,
             Warnings& warnings);

  io::SampleType type_for(io::SampleType beauty) const;
};

}  // namespace limn
