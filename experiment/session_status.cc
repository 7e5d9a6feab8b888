#include "experiment/session_status.h"

#include <fmt/format.h>

namespace firstsweep {

SessionStatus StatusOf(const SessionLog& log) {
  SessionStatus status{.total = log.sittings.empty() ? 0 : log.sittings.back().total};
  for (const TrialRecord& trial : log.trials) {
    if (trial.start.practice) continue;
    ++status.done;
    if (trial.Answered()) ++status.answered;
    if (trial.Correct()) ++status.correct;
    if (trial.end.outcome == Outcome::kTimeout) ++status.timeouts;
    if (trial.end.outcome == Outcome::kInterrupted) ++status.interrupted;
    ++(trial.end.timing == kTimingOk ? status.timing_ok : status.timing_faults[trial.end.timing]);
  }
  return status;
}

std::string Describe(const SessionStatus& status) {
  std::string text = fmt::format(
      "Trials: {} of {} done; {} answered ({} correct), {} too slow, {} interrupted.\nTiming: {} "
      "ok",
      status.done, status.total, status.answered, status.correct, status.timeouts,
      status.interrupted, status.timing_ok);
  for (const auto& [fault, count] : status.timing_faults) {
    text += fmt::format(", {} {}", count, fault);
  }
  text += ".";
  if (status.threshold) {
    text += fmt::format("\nThreshold by QUEST+: {:.3g} (95% interval {:.3g} to {:.3g}).",
                        status.threshold->threshold, status.threshold->interval.low,
                        status.threshold->interval.high);
    if (!status.threshold->beats_guessing) {
      text += " Do not use it: so far the answers fit guessing too.";
    }
  }
  return text;
}

}  // namespace firstsweep
