#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/color_space.h"

namespace limn::io {

struct ViewRequest {
  std::string display, view, look;  ///< Empty for the config's defaults.
  float gain = 1;                   ///< In scene_linear, before the look.
};

/// Hears of each file that is read: the config, and its tables.
using FileListener = void (*)(const std::string& path);

/// What limn needs of OpenColorIO, which lives in a module that is loaded on first use. Any thread may call it.
/// Failures are std::runtime_error, and name the flag at fault.
class OcioConfig {
 public:
  virtual ~OcioConfig() = default;
  /// The space that has this name, alias or role; empty if there is none.
  virtual std::string find(const std::string& name) const = 0;
  virtual std::vector<std::string> space_names() const = 0;
  virtual bool is_data(const std::string& space) const = 0;
  virtual RowTransform conversion(const std::string& from, const std::string& to) const = 0;
  /// Throws unless the config has the display, the view and the look, and their tables.
  virtual void check(const ViewRequest& request) const = 0;
  virtual RowTransform view(const std::string& from, const ViewRequest& request) const = 0;
};

}  // namespace limn::io

/// The module's one export. `name` is a file, or a built-in config.
extern "C" void limn_open_ocio(const std::string& name, limn::io::FileListener on_file,
                               std::unique_ptr<const limn::io::OcioConfig>& config);
