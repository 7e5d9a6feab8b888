#pragma once

#include <optional>
#include <vector>

#include "analysis/bootstrap.h"
#include "analysis/statistics/roc.h"
#include "study/table.h"

namespace firstsweep {

struct ObserverPerformance {
  NameId observer = 0;
  std::size_t trials = 0;
  std::size_t correct = 0;
  DetectionCounts counts;
  std::optional<Sensitivity> sensitivity;
  // From scores, or from confidence ratings.
  std::optional<Roc> roc;
  // Over all answers, and over the correct ones.
  std::optional<double> median_time_s;
  std::optional<double> median_correct_time_s;

  [[nodiscard]] double Accuracy() const {
    return static_cast<double>(correct) / static_cast<double>(trials);
  }
  [[nodiscard]] bool AtCeiling() const { return sensitivity && counts.HasExtremeRate(); }
};

// One group in one condition.
struct GroupPerformance {
  NameId group = 0;
  NameId condition = 0;
  std::vector<ObserverPerformance> observers;
  BootstrapInterval accuracy;
  std::optional<BootstrapInterval> d_prime;
  // Means over the observers.
  std::optional<double> criterion;
  std::optional<double> auc;
  std::optional<double> equal_error_accuracy;
  std::optional<double> median_time_s;
};

// By group, then by condition.
[[nodiscard]] std::vector<GroupPerformance> MeasurePerformance(const Observations& observations,
                                                               const Bootstrap& bootstrap);

// A row for each observer and condition, and one for each group and condition.
[[nodiscard]] Table PerformanceTable(const TrialTable& names,
                                     const std::vector<GroupPerformance>& groups);
[[nodiscard]] Table GroupTable(const TrialTable& names,
                               const std::vector<GroupPerformance>& groups);

}  // namespace firstsweep
