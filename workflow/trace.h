#pragma once

#include <filesystem>
#include <string>

#include "experiment/photodiode.h"
#include "workflow/protocol.h"

namespace firstsweep {

// Holds a photodiode trace against the sitting that it matches best. `participant` is an ID or a
// pilot's name; empty means any.
[[nodiscard]] TraceReport CompareTraceWithSessions(const Study& study,
                                                   const std::string& participant,
                                                   const std::filesystem::path& trace_file);

}  // namespace firstsweep
