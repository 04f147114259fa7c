#pragma once

#include <span>

#include "core/compare/acceptance.h"
#include "core/compare/criteria.h"

namespace limn::compare {

/// What keeps the report of a long shot small enough to open. The worst pairs are served first.
struct PictureBudget {
  std::size_t lossless_bytes = std::size_t{48} << 20;  ///< Once the pictures pass this, the rest are reduced.
  /// Any others have figures only. Up to half go to the frames where a fault begins and ends.
  std::size_t pairs = 200;
  int reduced_side = 640;
};

/// All that the page shows, as JSON that is safe inside a <script>. Reads the images again, to draw them.
std::string html_report_data(const std::string& title, std::span<const Result> results, const Criteria& criteria,
                             const Acceptance& acceptance, const PictureBudget& budget = {});

}  // namespace limn::compare
