#pragma once

#include "core/base/param.h"
#include "core/compare/acceptance.h"
#include "core/compare/pairs.h"

namespace limn::compare {

/// What a comparison writes. An empty path asks for nothing.
struct Outputs {
  std::filesystem::path diff, html, junit;
  bool update = false;
  Acceptance acceptance;                                          ///< For the HTML report.
  std::function<std::string(const std::string& json)> html_page;  ///< Puts the report's data into its page.

  /// Bound to this object.
  Params params();
};

struct HeatMapFile {
  std::filesystem::path path;  ///< Empty without --diff.
  std::string format;
};

/// Where each pair's heat map goes. Throws a usage Error if --diff cannot name one for each, or if any output would
/// overwrite an input or another output.
std::vector<HeatMapFile> plan_outputs(const Outputs& outputs, const Inputs& inputs, const Pairing& pairing);

}  // namespace limn::compare
