#pragma once

#include "core/base/source.h"

namespace limn {

enum class DepthType { planar, ray, inverse, buffer };
enum class DepthPacking { rgb, bgr, rg, float_rgba, float_bgra };
enum class NormalSpace { world, view };
enum class NormalRange { signed_unit, unit };

/// How to find and read passes. Whatever is not given comes from the files.
struct PassOptions {
  std::optional<Source> beauty, depth, normal, depth_normal, id, vector;
  std::vector<std::string> view_layers;
  std::optional<DepthType> depth_type;
  std::optional<DepthPacking> depth_packing;
  std::vector<double> depth_range;
  std::optional<double> far, hfov, ortho_width, pixel_aspect;
  std::optional<NormalSpace> normal_space;
  std::optional<NormalRange> normal_range;
  std::vector<double> camera_rotation, lens_shift;
  int id_tolerance = 0;
  bool resize_passes = false, region = false;

  Params params();
  /// Throws a usage Error if the options contradict each other.
  void check() const;
  std::vector<Source> sources() const;
};

}  // namespace limn
