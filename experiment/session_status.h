#pragma once

#include <map>
#include <optional>
#include <string>

#include "analysis/statistics/quest_plus.h"
#include "experiment/journal.h"

namespace firstsweep {

// Progress and timing health, over the test trials of all a participant's sittings.
struct SessionStatus {
  int done = 0;
  int total = 0;
  // Of `done`: with an answer (or a withheld one in go/no-go), and with the right one.
  int answered = 0;
  int correct = 0;
  int timeouts = 0;
  int interrupted = 0;
  // Trials with the verdict `ok`, and the count of each other verdict.
  int timing_ok = 0;
  std::map<std::string, int> timing_faults;
  // An adaptive run's estimate so far, in the factor's unit.
  std::optional<ThresholdEstimate> threshold;

  [[nodiscard]] bool Complete() const { return done >= total; }
};

[[nodiscard]] SessionStatus StatusOf(const SessionLog& log);

// A few lines for the experimenter.
[[nodiscard]] std::string Describe(const SessionStatus& status);

}  // namespace firstsweep
