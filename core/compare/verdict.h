#pragma once

#include "core/compare/criteria.h"
#include "core/compare/result.h"

namespace limn::compare {

/// Every limit that the figures break, and the worst pixel, in one line. Empty if they pass.
std::string reason_to_fail(const Figures& figures, const std::optional<Sample>& changed_id, const Criteria& criteria);

/// The figures in one line.
std::string describe(const Figures& figures);

}  // namespace limn::compare
