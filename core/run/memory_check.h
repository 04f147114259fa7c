#pragma once

#include "core/run/job.h"
#include "core/run/shot.h"

namespace limn {

/// A steadied frame cannot do with fewer neighbours, so this throws a usage Error if they may not fit in the `bytes`
/// of --memory, which are 0 if it is not given. The first frame that can be opened gives the size, and
/// those that cannot are left to fail by themselves.
void check_neighbours_fit(const Job& job, const ShotInputs& shot, std::int64_t bytes, Warnings& warnings);

}  // namespace limn
