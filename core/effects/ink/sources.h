#pragma once

#include "core/scene/selection.h"
#include "kernels/lines/stroke.h"

namespace limn::ink {

using kernels::LineKind;
using kernels::LineKinds;

/// From the kind that is drawn on top, and that names a line which several find.
inline constexpr std::array kinds_by_rank{LineKind::silhouette, LineKind::objects, LineKind::materials, LineKind::depth,
                                          LineKind::creases,    LineKind::folds,   LineKind::albedo};

inline std::size_t index_of(LineKind kind) { return static_cast<std::size_t>(kind); }

struct Sources {
  LineKinds kinds{LineKind::objects, LineKind::depth, LineKind::creases};
  LineKinds named{};  ///< The rest are drawn only if their pass is there.

  void add(const Sources& more);
};

Param sources_param(std::optional<Sources>& value);

/// Asks for the passes. With `skip_missing`, any one of them is enough.
void want_sources(const Sources& sources, bool skip_missing, const SelectionRequest& selection, Needs& needs);

}  // namespace limn::ink
