#pragma once

#include <optional>

#include "analysis/statistics/descriptive.h"

namespace firstsweep {

// Intervals for a binomial proportion. Both are undefined without trials.

// Wilson 1927, without continuity correction.
[[nodiscard]] std::optional<Interval> WilsonInterval(double successes, double trials,
                                                     double level = kConfidenceLevel);
// Clopper and Pearson 1934: never covers less than `level`.
[[nodiscard]] std::optional<Interval> ClopperPearsonInterval(double successes, double trials,
                                                             double level = kConfidenceLevel);

}  // namespace firstsweep
