#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace limn::io {

struct ViewRequest {
  std::string config;
  std::string display, view, look, input_space;  ///< Empty for the config's defaults.
  bool input_space_is_optional = false;          ///< If the config lacks it, the view starts from scene_linear.
  float gain = 1;                                ///< In scene_linear, before the look.
};

struct ColorView {
  /// Transforms rows of red, green and blue in place. Any thread may call it.
  std::function<void(const std::array<float*, 3>& rgb, int count)> apply;
  bool starts_from_input_space = false;
  std::vector<std::string> files{};  ///< The config and the tables that it read for this view.
};

/// Through OpenColorIO, which lives in a module that is loaded on first use. Throws a usage Error that names the flag
/// at fault.
ColorView load_view(const ViewRequest& request);

}  // namespace limn::io

/// The module's one export. Throws std::runtime_error.
extern "C" void limn_color_view(const limn::io::ViewRequest& request, limn::io::ColorView& view);
