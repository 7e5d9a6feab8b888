#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.h"

namespace firstsweep {

// The results in plain sentences, and what could not be tested.
[[nodiscard]] std::vector<std::string> Findings(const Analysis& analysis);

// "a, b and c".
[[nodiscard]] std::string InWords(const std::vector<std::string>& items);

}  // namespace firstsweep
