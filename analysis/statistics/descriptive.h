#pragma once

#include <optional>
#include <span>

namespace firstsweep {

// Throughout the statistics, inputs are finite and an empty optional means "undefined".

inline constexpr double kConfidenceLevel = 0.95;

struct Interval {
  double low = 0;
  double high = 0;
};

[[nodiscard]] inline std::optional<double> Low(const std::optional<Interval>& interval) {
  return interval ? std::optional(interval->low) : std::nullopt;
}
[[nodiscard]] inline std::optional<double> High(const std::optional<Interval>& interval) {
  return interval ? std::optional(interval->high) : std::nullopt;
}

// Undefined for no values.
[[nodiscard]] std::optional<double> Mean(std::span<const double> values);
[[nodiscard]] std::optional<double> Median(std::span<const double> values);
// Interpolates between order statistics, as R and numpy do (Hyndman and Fan 1996, type 7).
[[nodiscard]] std::optional<double> Quantile(std::span<const double> values, double probability);
// The central `level` of the values: the percentile interval of bootstrap replicates.
[[nodiscard]] std::optional<Interval> PercentileInterval(std::span<const double> values,
                                                         double level = kConfidenceLevel);

// With n - 1 in the denominator; undefined for fewer than two values.
[[nodiscard]] std::optional<double> Variance(std::span<const double> values);
[[nodiscard]] std::optional<double> StandardDeviation(std::span<const double> values);

}  // namespace firstsweep
