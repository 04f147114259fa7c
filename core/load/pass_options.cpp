#include "core/load/pass_options.h"

#include "core/scene/camera.h"

namespace limn {

Params PassOptions::params() {
  return {
      source("beauty", beauty,
             "The colour. SRC is FILE, FILE:LAYER, or :LAYER in the input; a layer may be a part or one channel."),
      texts("view-layer", "NAME", view_layers, "The view layer or the eye. Default: the first."),
      source("depth", depth, "The depth pass."),
      choice("depth-type", depth_type, {"planar", "ray", "inverse", "buffer"},
             "Distance along the view axis, from the eye, one over the first, or a GPU's depth between the clip planes "
             "of --depth-range. Default: planar."),
      numbers("depth-range", "AT0,AT1", depth_range, 2, {0, 1e9},
              "The distances that a depth of 0 and of 1 stand for. The far one is background."),
      choice("depth-packing", depth_packing, {"rgb", "bgr", "rg", "float-rgba", "float-bgra"},
             "Depth is an integer, or a float, spread over these channels, with its low byte in the first."),
      number("far", far, {1e-6, 1e9}, "Depth from here on is background. For a packed pass, the far clip distance."),
      source("normal", normal, "The normal pass."),
      choice("normal-space", normal_space, {"world", "view"},
             "Use view for a tangent-space normal map too. Default: world."),
      choice("normal-range", normal_range, {"signed", "unit"},
             "Unit is n / 2 + 0.5. Default: unit for integer formats, else signed."),
      source("depth-normal", depth_normal, "Unity's packed depth and normals."),
      source("id", id, "The index, colour-ID or Cryptomatte pass."),
      whole_number("id-tolerance", id_tolerance, {0, 64},
                   "ID colours within this many levels of 255 are one object, for dithered or compressed pictures."),
      source(
          "vector", vector,
          "The motion vector pass, in pixels with y up: Blender's four channels, or two that lead to the next frame."),
      flag("resize-passes", resize_passes, "Accept passes and masks of the frame's shape at another size."),
      flag("region", region,
           "The frame is a render region or a tile: its border is no edge, and nothing is drawn past it."),
      number("hfov", hfov, {0.01, 179},
             "The lens's horizontal angle in degrees. Default: from metadata, else estimated."),
      number("ortho-width", ortho_width, {1e-6, 1e9},
             "The camera is orthographic, with this many scene units across the frame. Default: from metadata, else "
             "estimated."),
      numbers("lens-shift", "X,Y", lens_shift, 2, {-10, 10},
              "How far the frame's centre is right of and above the view axis, in frame widths. Default: from "
              "metadata, else estimated with the lens."),
      number("pixel-aspect", pixel_aspect, {0.01, 100},
             "A pixel's width over its height. Default: the file's, else 1."),
      numbers("camera-rotation", "9 NUMBERS", camera_rotation, 9, {-1.01, 1.01},
              "World to view, by rows; view is x right, y up, z toward the viewer. Default: from metadata, else "
              "estimated."),
  };
}

void PassOptions::check() const {
  if (depth_normal && (depth || normal))
    throw usage_error("--depth-normal holds both passes; drop it, or --depth and --normal");
  if (depth_normal && (depth_packing || !depth_range.empty()))
    throw usage_error("--depth-normal has its own packing and range; give the far clip distance with --far");
  if (depth_type == DepthType::buffer && depth_range.empty())
    throw usage_error("--depth-type buffer needs the clip planes: --depth-range NEAR,FAR, or FAR,NEAR for reversed Z");
  if (!depth_range.empty() && depth_range[0] == depth_range[1])
    throw usage_error("--depth-range: the two distances are the same");
  const bool reciprocal = depth_type == DepthType::inverse || (depth_type == DepthType::buffer && !ortho_width);
  if (reciprocal && !depth_range.empty() && std::min(depth_range[0], depth_range[1]) == 0)
    throw usage_error("--depth-range: inverse depth and a depth buffer cannot reach a distance of 0");
  if (hfov && ortho_width) throw usage_error("a camera has either --hfov or --ortho-width; drop one");
  if (!camera_rotation.empty() && !to_rotation(camera_rotation)) {
    throw usage_error("--camera-rotation: the three rows are not of length 1 and at right angles");
  }
}

std::vector<Source> PassOptions::sources() const {
  std::vector<Source> given;
  for (const auto* source : {&beauty, &depth, &normal, &depth_normal, &id, &vector}) {
    if (*source) given.push_back(**source);
  }
  return given;
}

}  // namespace limn
