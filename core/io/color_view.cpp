#include "core/io/color_view.h"

#include "core/base/error.h"
#include "core/io/input_file.h"
#include "system/module.h"

namespace limn::io {

ColorView load_view(const ViewRequest& request) {
  static const auto make =
      system::load_module<decltype(limn_color_view)>("limn_ocio", "limn_color_view", "OpenColorIO");
  try {
    ColorView view;
    make(request, view);
    for (const std::string& file : view.files) note_input(file);
    return view;
  } catch (const std::runtime_error& error) {
    throw usage_error("{}", error.what());
  }
}

}  // namespace limn::io
