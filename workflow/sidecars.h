#pragma once

#include "workflow/protocol.h"

namespace firstsweep {

// The BIDS descriptions of the data set and its tables. Those that users edit are never replaced.
void WriteSidecars(const Study& study);

}  // namespace firstsweep
