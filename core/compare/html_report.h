#pragma once

#include <span>

#include "core/compare/criteria.h"
#include "core/compare/result.h"

namespace limn::compare {

/// What keeps the report of a long shot small enough to open. The worst pairs are served first.
struct PictureBudget {
  std::size_t full_size_bytes = std::size_t{48} << 20;  ///< Once the pictures pass this, the rest are reduced.
  int pairs = 200;                                      ///< Any after these have figures only.
  int reduced_side = 640;
};

/// One page that needs no other file, with the worst pairs first. Reads the images again, to draw them.
std::string html_report(const std::string& title, std::span<const Result> results, const Criteria& criteria,
                        const PictureBudget& budget = {});

}  // namespace limn::compare
