#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "workflow/protocol.h"

namespace firstsweep {

// Paragraphs on the stimuli, procedure and models, from the protocol and the measured timing.
[[nodiscard]] std::vector<std::string> StudyMethods(const Study& study, const Analysis& analysis);
[[nodiscard]] std::string AnalysisMethods(const Analysis& analysis);

// The count of verdicts, and each duration's mean and SD; empty if no trial was timed.
[[nodiscard]] Table TimingTable(const TrialTable& trials);

}  // namespace firstsweep
