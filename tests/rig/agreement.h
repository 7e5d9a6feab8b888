#pragma once

#include <string>
#include <vector>

#include "experiment/journal.h"
#include "tests/rig/watcher.h"
#include "workflow/protocol.h"

namespace firstsweep {

// What the watcher saw, held against what the program logged.
struct Agreement {
  // Trials whose every edge the watcher saw in time; of them, those with exactly the planned
  // frames, and those that the log also calls ok.
  int judged = 0;
  int exact = 0;
  int exact_and_ok = 0;
  int stalled = 0;
  int pictures_compared = 0;
  // Seen less logged, over the exact trials.
  std::vector<double> onset_errors_ms;
  std::vector<double> response_time_errors_ms;
  // Wrong pixels, wrong keys, and bad trials that were called ok.
  std::vector<std::string> faults;
};

[[nodiscard]] Agreement CompareWithLog(const Rig& rig, const std::vector<SeenTrial>& seen,
                                       const SessionLog& log, const Manifest& manifest);

// A robot who recognises the stimuli by their pixels, and errs on every `error_period`th trial.
[[nodiscard]] Robot KnowingRobot(const Study& study, int error_period = 7);

}  // namespace firstsweep
