#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "workflow/protocol.h"

namespace firstsweep {

// What a reader must know about a study before trusting its findings.
[[nodiscard]] std::vector<std::string> StudyCautions(const Study& study, const Analysis& analysis);

}  // namespace firstsweep
