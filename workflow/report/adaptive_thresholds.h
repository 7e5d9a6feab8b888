#pragma once

#include <optional>

#include "analysis/analysis.h"
#include "workflow/protocol.h"

namespace firstsweep {

// QUEST+'s estimate for each participant, from the trials that the analysis counts. Nothing unless
// the design is adaptive.
[[nodiscard]] std::optional<Table> AdaptiveThresholds(const Study& study, const Analysis& analysis);

}  // namespace firstsweep
