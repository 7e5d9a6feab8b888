#pragma once

#include <string>

#include "experiment/journal.h"
#include "study/table.h"

namespace firstsweep {

// The BIDS events of a session's test or practice trials, with all the columns of a trial table.
[[nodiscard]] Table EventsTable(const SessionLog& log, bool practice);

// A row for each frame that the journal holds.
[[nodiscard]] Table FramesTable(const SessionLog& log);

// JSON that describes the events' columns, those of `factors` among them.
[[nodiscard]] std::string EventsSidecar(const std::vector<std::string>& factors);

}  // namespace firstsweep
