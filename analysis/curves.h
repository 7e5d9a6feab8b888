#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/bootstrap.h"
#include "analysis/statistics/psychometric.h"
#include "study/table.h"

namespace firstsweep {

// Conditions that differ only in the level of one numeric factor.
struct Sweep {
  std::string factor;
  // The other factors' levels, as a condition's name.
  std::string rest;
  // In rising order.
  std::vector<double> levels;
  std::vector<NameId> conditions;
};

// Those with two or more levels, the longest first.
[[nodiscard]] std::vector<Sweep> FindSweeps(const Observations& observations);

// Accuracy along a sweep, of a whole group or of one participant.
struct Curve {
  Sweep sweep;
  NameId group = 0;
  NameId observer = kNoName;
  std::vector<LevelCounts> counts;
  PsychometricFit fit;
  // What is unusual about the fit's ceiling; may be empty.
  std::string_view ceiling_note;
  // Of a group's threshold: percentiles over resamples of images and observers.
  std::optional<Interval> interval;
};

[[nodiscard]] std::vector<Curve> FitCurves(const Observations& observations,
                                           const Bootstrap& bootstrap,
                                           const AnalysisOptions& options);

[[nodiscard]] Table ThresholdTable(const TrialTable& names, const std::vector<Curve>& curves);

}  // namespace firstsweep
