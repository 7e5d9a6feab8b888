#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiment/journal.h"
#include "experiment/session_options.h"
#include "study/table.h"

namespace firstsweep {

struct TraceSample {
  double time_s = 0;
  // In any unit that rises with luminance.
  double level = 0;
};

// From the columns `time` (or `time_ms`) and `level`; a table of just two columns may name them
// otherwise. There may be a row for each sample, or only for each change.
[[nodiscard]] std::vector<TraceSample> ReadTrace(const Table& table);

struct TraceReport {
  // The participant or pilot.
  std::string session;
  // Logged trials within the time that the trace covers, and those whose image it shows.
  int trials = 0;
  int matched = 0;
  // Light minus log at the images' onsets. It is a lag only if the trace is on the log's clock;
  // otherwise it is the offset between the two clocks.
  double lag_ms = 0;
  bool same_clock = false;
  // The SD of that difference, after taking out the drift between the clocks.
  double jitter_ms = 0;
  double drift_ppm = 0;
  // A sentence for each phase that is missing, extra, or more than half a refresh from its log.
  std::vector<std::string> disagreements;

  // Higher for the likelier of two sessions.
  [[nodiscard]] std::pair<int, std::ptrdiff_t> Fit() const {
    return {matched, -std::ssize(disagreements)};
  }
};

// Against whichever sitting of the log it matches best.
[[nodiscard]] TraceReport CompareTrace(std::span<const TraceSample> trace, const SessionLog& log,
                                       const PhotodiodeOptions& patch);

[[nodiscard]] std::string Describe(const TraceReport& report);

}  // namespace firstsweep
