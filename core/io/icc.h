#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "core/base/color_space.h"

/// ICC profiles, through Little CMS.
namespace limn::io {

enum class ProfileKind { rgb, grey, other };
/// By its header alone. One too short to say counts as RGB, and then cannot be read.
ProfileKind profile_kind(std::string_view profile);

/// Whether its size is as stated, and as PNG asks. libpng drops any other, or fails the whole file.
bool fits_png(std::string_view profile);

/// The space of an RGB or grey profile; nothing if it cannot be read.
std::optional<ColorSpace> space_of_profile(const std::string& profile);

/// Turns cyan, magenta, yellow and black into sRGB.
class Inks {
 public:
  /// Without a usable profile each ink simply holds back its share of the light. Results are rounded to steps of
  /// 1 / `top_level`.
  Inks(std::string_view profile, float top_level);

  /// The first three rows become red, green and blue. With `alpha` both are premultiplied. Any thread may call it.
  void to_rgb(const std::array<float*, 4>& cmyk, const float* alpha, int count) const;

 private:
  std::shared_ptr<void> transform_;
  float top_level_;
};

}  // namespace limn::io
