#pragma once

#include "core/run/job.h"

namespace limn::tune {

/// One effect of a draft, checked by itself. Messages about a value start with its key, such as "objects.2.width: ".
struct DraftStep {
  StepRequest request;
  std::optional<Look> look{};  ///< Of this effect alone; none if it has a problem.
  std::string problem{};
  bool awaits_selection = false;  ///< That is its only problem.
};

/// A recipe that is being worked on: it may have no effects, or wrong ones.
struct Draft {
  Job job;              ///< With no look.
  std::string options;  ///< Changes whenever the options in `job` do.
  std::vector<DraftStep> steps;

  /// `flags` override [passes] and [output]. Throws a usage Error for a fault that is not within one effect.
  Draft(const std::string& text, const std::filesystem::path& path, const Settings& flags);

  bool is_keyed() const;
  std::vector<Source> sources() const;
};

DraftStep checked(StepRequest request);

/// Equal for two requests without keys that draw the same.
std::string fingerprint(const StepRequest& request);

/// The text of each keyed value at that frame, by the key that messages use. None if a key is wrong.
std::map<std::string, std::string> keyed_values(const StepRequest& request, int frame, const ColorSpace& space);

}  // namespace limn::tune
