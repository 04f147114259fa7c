#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

namespace limn {

/// World to view, by rows. View is x right, y up, z toward the viewer.
using Rotation = std::array<double, 9>;
inline constexpr Rotation no_rotation{1, 0, 0, 0, 1, 0, 0, 0, 1};

/// Either part may be unknown.
struct Camera {
  std::optional<double> focal;  ///< The focal length, in widths of the display window.
  std::optional<Rotation> rotation;
  std::string source{};       ///< "flags", "metadata" or "estimated": the least certain that it drew on.
  std::string why_unknown{};  ///< Why the scene could not fix the rest.
  /// In place of `focal`, for an orthographic camera: scene units across the display window.
  std::optional<double> ortho_width{};
  /// Where the view axis meets the frame, from the display window's centre and in its widths: right, and up.
  std::array<double, 2> axis{};
  bool axes_in_doubt = false;                       ///< The metadata does not say which way the camera looks.
  std::optional<std::array<double, 3>> position{};  ///< In the world. Only metadata gives it.

  bool operator==(const Camera&) const = default;
};

double focal_from_hfov(double degrees);
double hfov_from_focal(double focal);

/// The nine numbers, if their rows are of length 1 and at right angles. A mirror counts.
std::optional<Rotation> to_rotation(std::span<const double> numbers);

}  // namespace limn
