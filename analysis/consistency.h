#pragma once

#include <optional>
#include <vector>

#include "analysis/bootstrap.h"
#include "study/table.h"

namespace firstsweep {

// Error consistency in one condition. A group with itself gives its ceiling.
struct Consistency {
  NameId a = 0;
  NameId b = 0;
  NameId condition = 0;
  // The mean over pairs of observers; undefined if it is so for every pair.
  std::optional<double> kappa;
  // Percentiles over resamples of the images.
  std::optional<Interval> interval;
  // The pairs that have a kappa, and the mean number of stimuli that both of a pair saw.
  std::size_t pairs = 0;
  double shared_stimuli = 0;
  std::string_view note;
};

// Where an observer saw a stimulus more than once in a condition, the first answer counts.
[[nodiscard]] std::vector<Consistency> MeasureConsistency(const Observations& observations,
                                                          const Bootstrap& bootstrap, Seed seed);

[[nodiscard]] Table ConsistencyTable(const TrialTable& names, const std::vector<Consistency>& rows);
// For each two groups, the mean of their conditions' kappas.
[[nodiscard]] Table MeanConsistencyTable(const TrialTable& names,
                                         const std::vector<Consistency>& rows);

}  // namespace firstsweep
