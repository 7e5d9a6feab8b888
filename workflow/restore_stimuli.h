#pragma once

#include <string>

#include "workflow/protocol.h"

namespace firstsweep {

// Makes missing and damaged files again from the manifests' recipes. One that would not have its
// recorded hash is an InputError. Returns a summary for the user.
std::string RestoreStimuli(const Study& study, const Progress& progress);

}  // namespace firstsweep
