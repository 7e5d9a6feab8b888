#pragma once

#include <optional>
#include <span>

#include "analysis/statistics/descriptive.h"

namespace firstsweep {

struct PairedTResult {
  // Of x - y.
  double mean_difference = 0;
  Interval interval;
  // Undefined when all differences are equal, unless they are 0, which gives 1.
  std::optional<double> p;
};

// The two-sided corrected resampled t test (Nadeau and Bengio 2003), for two methods scored on the
// same random splits of one data set. Such splits overlap, so the variance of the mean difference
// is s^2 (1 / runs + test_to_train_ratio), the ratio being that of the two sets' sizes. A ratio of
// 0 gives the ordinary paired t test. Undefined for fewer than two runs.
[[nodiscard]] std::optional<PairedTResult> CorrectedResampledTTest(std::span<const double> x,
                                                                   std::span<const double> y,
                                                                   double test_to_train_ratio,
                                                                   double level = kConfidenceLevel);

}  // namespace firstsweep
