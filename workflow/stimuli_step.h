#pragma once

#include <string>

#include "workflow/protocol.h"

namespace firstsweep {

// Makes the study's stimuli, or restores missing and damaged files to the hashes in the manifest.
// With `force` they are made anew; in a locked study they must then come out the same.
// Returns a summary for the user.
std::string MakeStimuli(const Study& study, const Invocation& invocation);

}  // namespace firstsweep
