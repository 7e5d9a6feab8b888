#pragma once

#include <string>
#include <vector>

#include "workflow/protocol.h"

namespace firstsweep {

// A sentence for each participant with trials left, and for each model that has not been run.
[[nodiscard]] std::vector<std::string> UnfinishedWork(const Study& study);

}  // namespace firstsweep
