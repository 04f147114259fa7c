#pragma once

#include <span>

#include "core/compare/acceptance.h"
#include "core/compare/criteria.h"

namespace limn::compare {

/// What keeps the report of a long shot small enough to open. The frames where a fault begins are served first, and
/// then the worst pairs.
struct PictureBudget {
  std::size_t lossless_bytes = std::size_t{48} << 20;  ///< Once the pictures pass this, the rest are reduced.
  std::size_t pairs = 200;  ///< Those that are shown whole. Up to half are frames where a fault begins or ends.
  int reduced_side = 640;
  /// A pair that differs, and is not there whole and exact, has an exact crop this wide round its worst pixel.
  int crop_side = 48;
  std::size_t crop_bytes = std::size_t{48} << 20;  ///< Once the crops pass this, the rest have figures only.
};

/// All that the page shows, as JSON that is safe inside a <script>. Reads the images again, to draw them.
std::string html_report_data(const std::string& title, std::span<const Result> results, const Criteria& criteria,
                             const Acceptance& acceptance, const PictureBudget& budget = {});

}  // namespace limn::compare
