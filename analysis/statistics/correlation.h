#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "analysis/statistics/descriptive.h"

namespace firstsweep {

// `x` and `y` are pairs. Undefined for fewer than two, and when either does not vary.
[[nodiscard]] std::optional<double> Pearson(std::span<const double> x, std::span<const double> y);
[[nodiscard]] std::optional<double> Spearman(std::span<const double> x, std::span<const double> y);

// By Fisher's z, for Pearson's r. Undefined for fewer than four pairs.
[[nodiscard]] std::optional<Interval> CorrelationInterval(double r, std::size_t pairs,
                                                          double level = kConfidenceLevel);

// The reliability of a whole from the correlation of its halves. Undefined unless that is positive.
[[nodiscard]] std::optional<double> SpearmanBrown(double split_half_r);

}  // namespace firstsweep
