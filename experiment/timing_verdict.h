#pragma once

#include <string>

#include "experiment/journal.h"

namespace firstsweep {

// "ok", or the first fault: "no_onset", or a phase that was too short or too long, as
// "blank_short". Both the display's refresh counter and its timestamps must agree with the plan.
[[nodiscard]] std::string JudgeTiming(const TrialRecord& trial, double refresh_hz);

}  // namespace firstsweep
