#pragma once

#include "app/console/state.h"

namespace firstsweep {

// The pages that show stimuli. Both need an open study.
void PreviewPage(ConsoleState& state);
void InspectPage(ConsoleState& state);

}  // namespace firstsweep
