#pragma once

#include <map>
#include <mutex>

#include "core/io/ocio_config.h"

namespace limn::io {

/// An OpenColorIO config, in terms of ColorSpace. Any thread may use it. Failures are usage Errors that name the flag
/// at fault.
class ColorConfig {
 public:
  /// A config is parsed once for as long as anything holds it.
  static std::shared_ptr<const ColorConfig> open(const std::string& name);
  explicit ColorConfig(const std::string& name);

  std::vector<std::string> space_names() const { return ocio_->space_names(); }
  /// By name, alias or role, if the config has it. Its linear form is the config's scene_linear.
  std::optional<ColorSpace> space(const std::string& name) const;

  /// A space that a picture stored in `stored` can be converted to, and that the config has under the result's name.
  /// That is scene_linear for a picture that says nothing. There is none if the picture has other primaries than
  /// Rec. 709's, and nothing in the config shows what its own are.
  std::optional<ColorSpace> view_input(const ColorSpace& stored) const;
  void check(const ViewRequest& request) const;
  /// `from` is a name in the config.
  RowTransform view(const std::string& from, const ViewRequest& request) const;

 private:
  /// Drops an interop ID's namespace if it must.
  std::string find(const std::string& name) const;
  std::string find_linear(const KnownPrimaries& known) const;
  std::optional<Primaries> scene_primaries() const;

  std::shared_ptr<const OcioConfig> ocio_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, ColorSpace> spaces_;
};

}  // namespace limn::io
