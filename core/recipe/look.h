#pragma once

#include "core/recipe/step.h"

namespace limn {

/// A stack of effects, checked at every key.
class Look {
 public:
  using Steps = std::vector<Step>;

  Look() = default;
  /// If `isolated`, its layers alone are the result. Throws a usage Error.
  explicit Look(std::vector<StepRequest> requests, bool isolated = false);

  bool is_keyed() const { return keyed_; }
  bool is_isolated() const { return isolated_; }
  /// Whether a still would be drawn otherwise at another frame: by keys, or by a shader's time.
  bool moves() const { return keyed_ || takes_time_; }
  /// How many frames on each side any step may ask for.
  int neighbours() const { return neighbours_; }
  bool has_lines() const { return has_lines_; }
  /// At some frame: for what no key can change, such as names, selections and sources.
  const Steps& steps() const { return *steps_; }
  /// `space` says what the picture's working values are.
  std::shared_ptr<const Steps> at(int frame, const ColorSpace& space) const;
  /// How the picture is to hold alpha when the first step gets it.
  AlphaKind starting_alpha() const;
  /// Values that are right at two keys may be wrong together between them. Throws a usage Error that names the frame.
  void check_at(const std::vector<int>& frames) const;
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::vector<StepRequest> requests_;
  std::shared_ptr<const Steps> steps_ = std::make_shared<Steps>();
  std::vector<std::string> warnings_;
  bool isolated_ = false, keyed_ = false, takes_time_ = false;
  int neighbours_ = 0;
  bool has_lines_ = false;
};

/// For steps of which those that are marked are --shader-exact.
AlphaKind starting_alpha(const std::vector<bool>& exact);

std::vector<Needs> needs_of(const Look::Steps& steps);

}  // namespace limn
