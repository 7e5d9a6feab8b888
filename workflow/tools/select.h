#pragma once

#include <string>

#include "workflow/protocol.h"

namespace firstsweep {

// Writes chosen_trials.tsv into the study: the stimuli on which the two models disagree most, as
// many of each class in each condition, each photograph once. Returns a summary with a simulation
// of the trials that this saves.
std::string SelectTrials(const Study& study, const GroupPair& models, int trials,
                         const Invocation& invocation);

}  // namespace firstsweep
