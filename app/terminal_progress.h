#pragma once

#include "study/progress.h"

namespace firstsweep {

// Prints notes, and the count and time left of any task that lasts, to stderr.
[[nodiscard]] Progress TerminalProgress();

}  // namespace firstsweep
