#pragma once

#include <optional>

#include "core/load/frame_files.h"
#include "core/scene/id_pass.h"

/// What index passes and Cryptomattes share on their way into an IdPass.
namespace limn {

/// Adds a run to a row, joining it to the last if they are alike.
void append_run(std::vector<IdPass::Run>& runs, const IdPass::Run& run);

/// In the first rank.
std::optional<Id> id_at(const IdPass& ids, int x, int y);

/// Brings counted IDs from that pass's own size to the frame's. Coverage is averaged, but no ID is ever made up.
void resize_ids(std::shared_ptr<IdPass>& ids, const FrameFiles& files, const Located& pass);

}  // namespace limn
